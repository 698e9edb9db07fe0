# From this folder: conda env create -f environment.yml, activate it, then run neuron-lessons.
name: neuron-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - ipywidgets>=8.1,<8.2
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.11,<3.12
  - numpy>=2,<3
  - pip
  - pip:
      # conda-forge has no JAX for Windows. The project brings Keras and sets the version bounds.
      - jax
      - --editable .
