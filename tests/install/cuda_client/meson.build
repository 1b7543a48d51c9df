project('client', 'cpp', 'cuda')
executable('client', 'scale.cu', 'launch.cu', 'main.cpp', cuda_args: '-rdc=true', dependencies: dependency('cuda'))
