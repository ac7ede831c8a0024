# Bundles the front end as app.js and app.css. `render` embeds them.

set(npm_stamp ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${npm_stamp}
  COMMAND ${NPM} ci --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundle)
add_custom_command(
  OUTPUT ${bundle}/app.js ${bundle}/app.css
  COMMAND ${PROJECT_SOURCE_DIR}/node_modules/.bin/vite build --logLevel warn
          --outDir ${bundle}
  DEPENDS ${npm_stamp} ${sources} vite.config.ts
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

add_custom_target(web-bundle)
regbench_embed_file(web-bundle ${bundle}/app.js services/web/app.js)
regbench_embed_file(web-bundle ${bundle}/app.css services/web/app.css)
regbench_embed(web-bundle page.html)

# The protocol in TypeScript. The bundle uses only its types, so the type checker
# and the tests need it, and `regbench` does not.
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/regbench/v1/*.proto)
set(generated ${PROJECT_SOURCE_DIR}/.generated)
add_custom_command(
  OUTPUT ${generated}/regbench/v1/run_pb.js
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto
          --plugin=${PROJECT_SOURCE_DIR}/node_modules/.bin/protoc-gen-es
          --es_out=${generated} --es_opt=json_types=true,import_extension=js ${protos}
  DEPENDS ${npm_stamp} ${protos} VERBATIM)
add_custom_target(web-types ALL DEPENDS ${generated}/regbench/v1/run_pb.js)
add_dependencies(web-types web-bundle)
