# A toolchain that needs no root: conda env create -f environment.yml && conda activate laurentia
name: laurentia
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version>=12.4  # pin this to the CUDA version that nvidia-smi shows, or lower
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cuda-nvtx-dev
  - gxx=12
  - make
  - cli11
  - fmt
  - nlohmann_json
  - gtest
  - python>=3.9
  - matplotlib-base
  - isa-l
