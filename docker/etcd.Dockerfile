# Debian's etcd, for cluster.yaml.
FROM debian:12-slim
# The user's id is fixed, so that a volume outlives the image.
RUN groupadd --gid 2379 etcd \
    && useradd --uid 2379 --gid etcd --home-dir /var/lib/etcd --shell /usr/sbin/nologin etcd \
    && install -d -m 700 -o etcd -g etcd /var/lib/etcd \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends etcd-server \
    && rm -rf /var/lib/apt/lists/*
# etcd 3.4 calls ARM experimental, and starts there only if told to.
ENV ETCD_UNSUPPORTED_ARCH=arm64
USER 2379:2379
ENTRYPOINT ["etcd"]
