// SYCL 2020's device-side names for stock clang. The header only marks; sycl-lower does the lowering.
#pragma once

#include "sycl_lower/accessor.hpp"
#include "sycl_lower/atomic.hpp"
#include "sycl_lower/group.hpp"
#include "sycl_lower/image.hpp"
#include "sycl_lower/kernel.hpp"
#include "sycl_lower/math.hpp"
#include "sycl_lower/nd_item.hpp"
#include "sycl_lower/stream.hpp"
#include "sycl_lower/vec.hpp"

#include "sycl_lower/esimd.hpp"
