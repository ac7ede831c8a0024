# `messages` holds the protocol's messages, and `services` its gRPC stubs.

set(out ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     regbench/v1/*.proto regbench/cache/v1/*.proto)
add_library(messages STATIC)
add_library(services STATIC)

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${out}/${proto})
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(options --cpp_out=${out})
  set(library messages)
  if(proto MATCHES "_service")
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND options --grpc_out=${out}
         --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    set(library services)
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} ${options} ${proto}
    DEPENDS ${proto} VERBATIM)
  target_sources(${library} PRIVATE ${outputs})
endforeach()

target_include_directories(messages SYSTEM PUBLIC ${out})
target_compile_options(messages PRIVATE -w -O1)
target_compile_options(services PRIVATE -w -O1)
target_link_libraries(messages PUBLIC protobuf::libprotobuf)
target_link_libraries(services PUBLIC messages PkgConfig::GRPC)
