# Lowers hierarchical SYCL kernels in a CMake build. `sycl-lower --cmake-dir` prints this folder.
#
#   sycl_lower_targets(<target>... [DEVICE any|cpu|gpu] [GROUP_SIZE <n>[,<n>...]] [REMARKS] [ALLOW_UNLOWERED])
#
# compiles and links DPC++ targets through sycl-lower-cc. A launcher that they have, such as ccache, is kept.
#
#   sycl_lower_add_module(<target> SOURCE <file> OUTPUT <file> [DEVICE ...] [GROUP_SIZE ...] [REMARKS]
#                         [DEFINITIONS <name>[=<value>]...] [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <flag>...])
#
# compiles and lowers a file of kernels. The suffix of OUTPUT chooses the form: .ll, .bc, .spv, .ptx or .cl. The
# compiler is that of the extra `clang`, else the system's clang 22, unless the variable SYCL_LOWER_CLANG names one.

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "SyclLower needs CMake 3.21 or newer, for linker launchers")
endif()
cmake_policy(VERSION 3.21)

# The hint leads from site-packages to the scripts of the same environment.
find_program(SYCL_LOWER_CC sycl-lower-cc HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin" REQUIRED)
cmake_path(REPLACE_FILENAME SYCL_LOWER_CC sycl-lower OUTPUT_VARIABLE _sycl_lower)
set(SYCL_LOWER "${_sycl_lower}" CACHE FILEPATH "The sycl-lower program")

# Sets `options` from the caller's parsed arguments.
macro(_sycl_lower_options)
  set(options)
  if(arg_DEVICE)
    list(APPEND options "--device=${arg_DEVICE}")
  endif()
  if(arg_GROUP_SIZE)
    list(APPEND options "--group-size=${arg_GROUP_SIZE}")
  endif()
  if(arg_REMARKS)
    list(APPEND options --remarks)
  endif()
endmacro()

function(sycl_lower_targets)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REMARKS;ALLOW_UNLOWERED" "DEVICE;GROUP_SIZE" "")
  if(NOT CMAKE_GENERATOR MATCHES "Make|Ninja")
    message(FATAL_ERROR "The ${CMAKE_GENERATOR} generator ignores launchers; use Ninja or Makefiles")
  endif()
  _sycl_lower_options()
  if(arg_ALLOW_UNLOWERED)
    list(APPEND options --allow-unlowered)
  endif()
  string(MD5 stamp "${options}")
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    # Makefiles compile again when the flags change, but not when the launcher or its options do.
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS "SYCL_LOWER_CC_${stamp}")
    foreach(property CXX_COMPILER_LAUNCHER CXX_LINKER_LAUNCHER)
      get_property(inner TARGET ${target} PROPERTY ${property})
      if(NOT inner MATCHES "sycl-lower-cc")
        set_property(TARGET ${target} PROPERTY ${property} "${SYCL_LOWER_CC}" ${options} ${inner})
      endif()
    endforeach()
  endforeach()
endfunction()

function(sycl_lower_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REMARKS" "SOURCE;OUTPUT;DEVICE;GROUP_SIZE"
                        "DEFINITIONS;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT arg_SOURCE OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: sycl_lower_add_module(<target> SOURCE <file> OUTPUT <file> ...)")
  endif()
  _sycl_lower_options()
  if(SYCL_LOWER_CLANG)
    list(APPEND options "--clang=${SYCL_LOWER_CLANG}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_SOURCE BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET arg_OUTPUT PARENT_PATH output_folder)
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    list(APPEND arg_OPTIONS "-I${folder}")
  endforeach()
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${target}.sycl-lower.d")
  list(APPEND arg_OPTIONS -MD -MF "${depfile}" -MQ "${arg_OUTPUT}")
  list(TRANSFORM arg_OPTIONS PREPEND --clang-option=)
  add_custom_command(
    OUTPUT "${arg_OUTPUT}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}"
    COMMAND "${SYCL_LOWER}" ${options} ${arg_DEFINITIONS} ${arg_OPTIONS} "${arg_SOURCE}" -o "${arg_OUTPUT}"
    DEPENDS "${arg_SOURCE}" "${SYCL_LOWER}"
    DEPFILE "${depfile}"
    COMMENT "Lowering ${arg_SOURCE}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${arg_OUTPUT}")
endfunction()
