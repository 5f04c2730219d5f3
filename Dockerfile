FROM python:3.11-slim

# PyTorch's own index has the CPU build. The default one brings several GB of CUDA.
ARG TORCH_CPU_INDEX=https://download.pytorch.org/whl/cpu
COPY requirements.lock /tmp/
RUN pip install --no-cache-dir --no-deps --index-url "$TORCH_CPU_INDEX" "$(grep '^torch==' /tmp/requirements.lock)"
COPY . /tmp/source
RUN pip install --no-cache-dir --constraint /tmp/requirements.lock /tmp/source && rm -r /tmp/source

RUN useradd --create-home --uid 1000 sciboard && install -d -o sciboard /data /models
USER sciboard
ENV SCIBOARD_DATA_DIR=/data HF_HOME=/models PYTHONUNBUFFERED=1
WORKDIR /home/sciboard
EXPOSE 8000
CMD ["sciboard", "serve", "--host", "0.0.0.0"]
