# Build from the repository's root: docker build --file deploy/Dockerfile .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      ca-certificates g++ libssl-dev make python3-dev python3-venv verilator
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/ringmill \
 && /opt/ringmill/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM ${BASE}
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libssl3 libstdc++6 python3 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/ringmill /opt/ringmill
ENV PATH=/opt/ringmill/bin:$PATH \
    RINGMILL_HOST=0.0.0.0 \
    RINGMILL_DATA_DIR=/var/lib/ringmill
RUN install --directory --owner nobody --mode 0700 /var/lib/ringmill
VOLUME /var/lib/ringmill
USER nobody
EXPOSE 8080 50051
ENTRYPOINT ["ringmill"]
CMD ["serve"]
