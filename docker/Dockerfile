# The clean Debian of layout.ts. `npm run smoke:docker` builds it with the folder from kit.ts as its context.
FROM debian:bookworm-slim AS debian
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3 python3-pip ca-certificates git bubblewrap \
 && rm -rf /var/lib/apt/lists/*

FROM debian AS host
ARG HOST_VERSION
RUN python3 -m pip install --no-deps --no-cache-dir --target /wheel "deepseek-harness-runtime-bin==$HOST_VERSION"

FROM node:24-bookworm-slim AS node

FROM debian
COPY --from=node /usr/local/bin/node /opt/node/bin/node
COPY --from=host /wheel/deepseek_harness_runtime/runtime /opt/dsh
COPY . /opt/kit
RUN useradd --uid 1000 --create-home tester
USER tester
CMD ["sleep", "infinity"]
