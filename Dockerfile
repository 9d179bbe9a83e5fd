FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml hatch_build.py requirements.lock README.md LICENSE ./
COPY src src
RUN python -m venv /opt/bozza \
    && /opt/bozza/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data bozza \
    && install -d -o bozza -g bozza -m 700 /data /data/.config \
    && mkdir /papers
COPY --from=build /opt/bozza /opt/bozza
# Mount papers at /papers, read-only. The workspace goes under /data, and its key under /data/.config.
# Give that a volume of its own. It is not declared as one here, because `--rm` would delete it, and the key with it.
ENV PATH=/opt/bozza/bin:$PATH \
    BOZZA_HOME=/data/workspace \
    BOZZA_ALLOWED_ROOTS=/papers
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8730
ENTRYPOINT ["bozza"]
CMD ["mcp"]
