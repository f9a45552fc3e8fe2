// SYCL's own name for the header.
#pragma once
#include "../sycl_lower.hpp"
