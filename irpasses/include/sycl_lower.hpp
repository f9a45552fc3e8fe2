// SYCL 2020's device-side names for stock clang. The header only marks; sycl-lower does the lowering.
#pragma once

// Programs are often built with -DN=256 or -DT=float, and our templates have parameters of such names.
#pragma push_macro("A")
#undef A
#pragma push_macro("B")
#undef B
#pragma push_macro("F")
#undef F
#pragma push_macro("I")
#undef I
#pragma push_macro("M")
#undef M
#pragma push_macro("N")
#undef N
#pragma push_macro("T")
#undef T
#pragma push_macro("U")
#undef U
#pragma push_macro("X")
#undef X

#include "sycl_lower/accessor.hpp"
#include "sycl_lower/atomic.hpp"
#include "sycl_lower/geometry.hpp"
#include "sycl_lower/group.hpp"
#include "sycl_lower/image.hpp"
#include "sycl_lower/joint.hpp"
#include "sycl_lower/kernel.hpp"
#include "sycl_lower/math.hpp"
#include "sycl_lower/nd_item.hpp"
#include "sycl_lower/stream.hpp"
#include "sycl_lower/vec.hpp"

#include "sycl_lower/esimd.hpp"

#pragma pop_macro("A")
#pragma pop_macro("B")
#pragma pop_macro("F")
#pragma pop_macro("I")
#pragma pop_macro("M")
#pragma pop_macro("N")
#pragma pop_macro("T")
#pragma pop_macro("U")
#pragma pop_macro("X")
