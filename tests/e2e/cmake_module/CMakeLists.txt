cmake_minimum_required(VERSION 3.21)
project(kernels NONE)
include(SyclLower)

sycl_lower_add_module(scale SOURCE scale.cpp OUTPUT scale.ll DEFINITIONS OFFSET=77 INCLUDE_DIRECTORIES include)
sycl_lower_add_module(scale_gpu SOURCE scale.cpp OUTPUT gpu/scale.spv DEVICE gpu DEFINITIONS OFFSET=0
                      INCLUDE_DIRECTORIES include)
