# The CUDA Toolkit and the libraries, with no root: conda env create -f environment.yml && conda activate laurentia
# The build still uses your own GCC 16. The older g++ here is only for nvcc, which conda-forge ties to it.
name: laurentia
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version>=12.4  # pin this to the CUDA version that nvidia-smi shows, or lower
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cuda-nvtx-dev
  - gxx_impl_linux-64
  - libstdcxx>=16
  - cmake>=4.4
  - make
  - cli11
  - nlohmann_json
  - gtest
  - python>=3.9
  - matplotlib-base
  - isa-l
variables:
  CUDAHOSTCXX: x86_64-conda-linux-gnu-g++
