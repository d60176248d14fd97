# docker build -t unfold-precice .
# mkdir -p results
# docker run --rm --user "$(id -u):$(id -g)" -v "$PWD/results:/results" unfold-precice [CASE]

# Any glibc Linux with micromamba on its PATH will do.
ARG BASE=mambaorg/micromamba:2.3.2
FROM ${BASE}

USER 0
WORKDIR /opt/unfold-precice

COPY environment.yml .
RUN micromamba env create --yes --prefix /opt/env --file environment.yml \
    && micromamba clean --yes --all --force-pkgs-dirs

# Any user id can run the image, so the caches are in folders that all may write to.
ENV PATH=/opt/env/bin:$PATH \
    PYTHONPATH=/opt/unfold-precice \
    NUMBA_CACHE_DIR=/var/cache/unfold-precice/kernels \
    MPLCONFIGDIR=/var/cache/unfold-precice/matplotlib

COPY . .
# Running the cases compiles every kernel that they use, and proves the image.
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --root-user-action=ignore ".[all]" \
    && for case in flexible-blade nozzle two-sided-flap one-way-loads; do \
        python -m tutorials "$case" --results /tmp/trial || exit 1; \
    done \
    && rm -rf /tmp/trial build \
    && chmod -R a+rwX /var/cache/unfold-precice \
    && useradd --create-home --uid 1000 --non-unique unfold \
    && install -d -o unfold /results

USER 1000
WORKDIR /results
ENTRYPOINT ["python", "-m", "tutorials", "--results", "/results"]
CMD ["flexible-blade"]
