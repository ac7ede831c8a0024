regbench_library(coordinator DIRS api http notify runs store watch web
  LINK analysis metrics render rpc Boost::headers CURL::libcurl OpenSSL::SSL
       PkgConfig::PQXX ${GRPC_REFLECTION})
regbench_embed(coordinator store/*.sql store/migrations/*.sql)
