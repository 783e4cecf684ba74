# From the top of the repository: docker build -f deploy/Dockerfile -t regrade .
FROM ghcr.io/opentofu/opentofu:1.11.5-minimal AS opentofu

FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:trixie-slim
# A private cluster opens only under the major that made it, so a change of this number needs a release note.
ARG POSTGRES_MAJOR=17
RUN mkdir -p /etc/postgresql-common/createcluster.d \
    && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/regrade.conf \
    && apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git "postgresql-$POSTGRES_MAJOR" tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/regrade --shell /usr/sbin/nologin regrade \
    && install -d -o regrade -g regrade -m 0700 /var/lib/regrade
COPY --from=opentofu /usr/local/bin/tofu /usr/local/bin/
COPY --from=build /source/target/release/regrade /usr/local/bin/
# XDG_DATA_HOME makes /var/lib/regrade the default data_dir.
ENV PATH=/usr/lib/postgresql/$POSTGRES_MAJOR/bin:$PATH XDG_DATA_HOME=/var/lib
USER 10001:10001
VOLUME /var/lib/regrade
EXPOSE 8080
# tini reaps the providers that outlive a terraform which was killed.
ENTRYPOINT ["tini", "--", "regrade"]
CMD ["serve", "--config", "/etc/regrade/config.toml"]
