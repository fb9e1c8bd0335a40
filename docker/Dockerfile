# From the project's root: docker build -f docker/Dockerfile -t camrail .
FROM debian:12-slim AS build
WORKDIR /src
# The build's packages get a layer of their own, which a change to the sources leaves cached.
COPY scripts/common.sh scripts/packages.txt scripts/
RUN bash -euc 'source scripts/common.sh && install_packages run deb'
COPY . .
RUN scripts/package && mv build/camrail_*.deb /camrail.deb

FROM debian:12-slim
COPY --from=build /camrail.deb /tmp/
# The user's id is fixed, so that a volume outlives the image.
RUN groupadd --gid 7450 camrail \
    && useradd --uid 7450 --gid camrail --home-dir /var/lib/camrail --shell /usr/sbin/nologin camrail \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/camrail.deb curl \
    && rm -rf /tmp/camrail.deb /var/lib/apt/lists/*
COPY docker/camrail.toml /etc/camrail/
COPY docker/camrail-start docker/camrail-health /usr/local/bin/
ENV CAMRAIL_CONFIG=/etc/camrail/camrail.toml XDG_DATA_HOME=/var/lib
USER 7450:7450
VOLUME /var/lib/camrail
EXPOSE 7450 7451 7452
# Every stored rail is baked before the daemon answers.
HEALTHCHECK --interval=15s --timeout=5s --start-period=2m CMD ["camrail-health"]
ENTRYPOINT ["camrail-start"]
