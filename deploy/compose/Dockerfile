# The coordinator and the worker. Build it from the top of the repository.

FROM debian:12 AS build
COPY --from=mambaorg/micromamba /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && \
    micromamba create -y -p /opt/gcc -c conda-forge gxx_impl_linux-64=16 && \
    micromamba create -y -p /opt/cmake -c conda-forge 'cmake>=4.4' && \
    micromamba create -y -p /opt/node -c conda-forge 'nodejs>=26' && \
    ln -s /opt/node/bin/node /opt/node/bin/npm /usr/local/bin/ && \
    ln -s /opt/cmake/bin/cmake /opt/cmake/bin/cpack /usr/local/bin/
ENV CC="/opt/gcc/bin/x86_64-conda-linux-gnu-gcc --sysroot=/" \
    CXX="/opt/gcc/bin/x86_64-conda-linux-gnu-g++ --sysroot=/"
COPY . /src
WORKDIR /src
RUN scripts/setup && cmake -B build -DBUILD_TESTING=OFF && cmake --build build --target package

FROM debian:12
COPY --from=build /src/build/regbench_*.deb /tmp/
# apt's lists stay, since `regbench setup` downloads through them.
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      /tmp/regbench_*.deb openssh-client openssl && \
    apt-get clean && rm /tmp/regbench_*.deb && \
    useradd --create-home regbench && install -d -o regbench /home/regbench/.cache /pki /worker-pki
USER regbench
ENTRYPOINT ["regbench"]
