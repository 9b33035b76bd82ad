# Build from the repository's root: docker build --file deploy/Dockerfile .
# The base is Debian 12 or later. Both stages use it, so they have the same Python and libcrypto.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      ca-certificates g++ libssl-dev make python3-dev python3-venv verilator
WORKDIR /source
COPY . .
# Unlike the flag, the variable also locks what pip installs for the build itself.
RUN python3 -m venv /opt/ringmill \
 && PIP_CONSTRAINT=/source/requirements.lock /opt/ringmill/bin/pip install --no-cache-dir .
RUN install --mode 0644 deploy/image/*.py /opt/ringmill \
 && chmod --recursive a+rX /opt/ringmill

FROM ${BASE}
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates libssl3 libstdc++6 python3 \
 && rm -rf /var/lib/apt/lists/* \
 && install --directory --owner 65534 --group 65534 --mode 0700 /var/lib/ringmill
COPY --from=build /opt/ringmill /opt/ringmill
# PostgreSQL's driver brings its own OpenSSL, which must be told where the authorities are.
ENV PATH=/opt/ringmill/bin:$PATH \
    SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
    RINGMILL_HOST=0.0.0.0 \
    RINGMILL_ADMIN_PORT=8081 \
    RINGMILL_DATA_DIR=/var/lib/ringmill
VOLUME /var/lib/ringmill
# By number, so that Kubernetes can tell that it is not root.
USER 65534:65534
EXPOSE 8080 8081 50051
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
  CMD ["python3", "/opt/ringmill/check_health.py"]
ENTRYPOINT ["ringmill"]
CMD ["serve"]
