# One image for the API and the workers. On x86-64, PyTorch brings its own CUDA libraries.
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/capsight
ENV PATH=/opt/capsight/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source

# The libraries come first, so that a change to the code does not install them again.
COPY pyproject.toml ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > /tmp/libraries.txt
RUN pip install --requirement /tmp/libraries.txt

# Installing also builds the browser app, with a Node of its own.
COPY README.md LICENSE NOTICE ./
COPY frontend frontend
COPY workers workers
COPY backend backend
RUN pip install --no-deps .

FROM python:3.11-slim-bookworm
# A new volume takes the owner and the mode of the folder that it covers.
RUN useradd --uid 1000 --user-group --create-home capsight \
    && install -d -o capsight -g capsight -m 700 /capsight /models /backups
COPY --from=build /opt/capsight /opt/capsight
ENV PATH=/opt/capsight/bin:$PATH PYTHONUNBUFFERED=1 CAPSIGHT_HOME=/capsight HF_HOME=/models
USER 1000:1000
WORKDIR /home/capsight
CMD ["capsight", "--help"]
