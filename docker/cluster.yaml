# CAMRAIL_CONTROL_TOKEN=... docker compose -f docker/cluster.yaml up --build --detach
#
# Three etcd members and three nodes, with the samples playing, on the ports of scripts/cluster. They share one network
# namespace, so that the address that a node gives out holds for the other nodes and for clients on this machine alike.
# etcd has no authentication here, and listens only on that namespace's loopback.
name: camrail-cluster

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true

x-etcd: &etcd
  <<: *confined
  build: &etcd-image
    context: .
    dockerfile: etcd.Dockerfile
  network_mode: service:network
  environment:
    ETCD_LOGGER: zap
    ETCD_DATA_DIR: /var/lib/etcd/member-data
    ETCD_INITIAL_CLUSTER: etcd1=http://127.0.0.1:7460,etcd2=http://127.0.0.1:7462,etcd3=http://127.0.0.1:7464

x-node: &node
  <<: *confined
  build: &camrail-image
    context: ..
    dockerfile: docker/Dockerfile
  network_mode: service:network
  depends_on: [etcd1, etcd2, etcd3]
  environment:
    CAMRAIL_CONTROL_TOKEN: &token ${CAMRAIL_CONTROL_TOKEN:?set it to a token, such as one from openssl rand -hex 24}
    CAMRAIL_REVIEW_TOKEN: ${CAMRAIL_REVIEW_TOKEN:-}
    CAMRAIL_VIEW_TOKEN: ${CAMRAIL_VIEW_TOKEN:-}
  tmpfs:
    - /tmp

services:
  # It only holds the namespace, so that any of the others can be killed.
  network:
    <<: *confined
    build: *etcd-image
    entrypoint: [sleep, infinity]
    init: true
    ports:
      # TCP, gRPC and HTTP of each node in turn.
      - 127.0.0.1:7450-7458:7450-7458

  etcd1:
    <<: *etcd
    command:
      - --name=etcd1
      - --listen-client-urls=http://127.0.0.1:7459
      - --advertise-client-urls=http://127.0.0.1:7459
      - --listen-peer-urls=http://127.0.0.1:7460
      - --initial-advertise-peer-urls=http://127.0.0.1:7460
    volumes:
      - etcd1:/var/lib/etcd

  etcd2:
    <<: *etcd
    command:
      - --name=etcd2
      - --listen-client-urls=http://127.0.0.1:7461
      - --advertise-client-urls=http://127.0.0.1:7461
      - --listen-peer-urls=http://127.0.0.1:7462
      - --initial-advertise-peer-urls=http://127.0.0.1:7462
    volumes:
      - etcd2:/var/lib/etcd

  etcd3:
    <<: *etcd
    command:
      - --name=etcd3
      - --listen-client-urls=http://127.0.0.1:7463
      - --advertise-client-urls=http://127.0.0.1:7463
      - --listen-peer-urls=http://127.0.0.1:7464
      - --initial-advertise-peer-urls=http://127.0.0.1:7464
    volumes:
      - etcd3:/var/lib/etcd

  node1:
    <<: *node
    command:
      - &cluster --cluster=etcd://127.0.0.1:7459,127.0.0.1:7461,127.0.0.1:7463/samples
      - --node=node1
      - --advertise=127.0.0.1
      - --tcp-port=7450
      - --grpc-port=7451
      - --http-port=7452
    volumes:
      - node1:/var/lib/camrail

  node2:
    <<: *node
    command:
      - *cluster
      - --node=node2
      - --advertise=127.0.0.1
      - --tcp-port=7453
      - --grpc-port=7454
      - --http-port=7455
    volumes:
      - node2:/var/lib/camrail

  node3:
    <<: *node
    command:
      - *cluster
      - --node=node3
      - --advertise=127.0.0.1
      - --tcp-port=7456
      - --grpc-port=7457
      - --http-port=7458
    volumes:
      - node3:/var/lib/camrail

  # It tries until the cluster takes changes, and then ends.
  samples:
    <<: *confined
    restart: on-failure
    build: *camrail-image
    network_mode: service:network
    depends_on: [node1, node2, node3]
    entrypoint: [sh, /camrail-samples, camrail, /usr/share/camrail/rails]
    environment:
      CAMRAIL_SERVER: tcp://127.0.0.1:7450
      CAMRAIL_TOKEN: *token
    healthcheck:
      disable: true
    volumes:
      - ./camrail-samples:/camrail-samples:ro

volumes:
  etcd1:
  etcd2:
  etcd3:
  node1:
  node2:
  node3:
