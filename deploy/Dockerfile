# Build from the repository's root: docker build -f deploy/Dockerfile [--build-arg DEVICE=cuda] .
ARG DEVICE=cpu

FROM python:3.14-slim AS environment
ENV PIP_NO_CACHE_DIR=1 PATH=/opt/ocrsite/bin:$PATH
RUN python -m venv /opt/ocrsite
WORKDIR /source
COPY constraints.txt ./

FROM environment AS torch-cpu
RUN pip install -c constraints.txt --no-deps --index-url https://download.pytorch.org/whl/cpu torch

# PyPI's wheel brings the CUDA libraries; the host needs only the driver and the container toolkit.
FROM environment AS torch-cuda
RUN pip install -c constraints.txt torch

FROM torch-${DEVICE} AS installed
COPY . .
RUN pip install -c constraints.txt ".[team,s3,onnx]"

FROM python:3.14-slim
RUN useradd --uid 10001 --home-dir /data ocrsite && install -d -o ocrsite -g ocrsite -m 700 /data
COPY --from=installed /opt/ocrsite /opt/ocrsite
ENV PATH=/opt/ocrsite/bin:$PATH OCRSITE_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["ocrsite"]
CMD ["serve", "--host", "0.0.0.0"]
