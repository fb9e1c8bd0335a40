camrail_protobuf_library(camrail_cluster_proto ${PROJECT_SOURCE_DIR} server/cluster/etcd.proto server/cluster/node.proto)
target_link_libraries(camrail_cluster_proto PUBLIC camrail::proto)

camrail_library(cluster COLD
  SOURCES cluster_store.cpp election.cpp etcd.cpp herald.cpp ledger.cpp mirror.cpp node.cpp node_requests.cpp
          node_rounds.cpp options.cpp peers.cpp relay.cpp rows.cpp standing.cpp
  PUBLIC camrail::api camrail_cluster_proto
  PRIVATE camrail::client camrail::link Boost::headers PkgConfig::GRPC)
target_compile_definitions(camrail_cluster PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
