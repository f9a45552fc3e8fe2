// The header is indifferent to macros of one letter, and leaves them as they were.
// REQUIRES: clang
// RUN: %clang -fsycl -fsycl-device-only -fsyntax-only -I %include %s \
// RUN:   -DA=1 -DB=1 -DC=1 -DD=1 -DE=1 -DF=1 -DG=1 -DH=1 -DI=1 -DJ=1 -DK=1 -DL=1 -DM=1 \
// RUN:   -DN=1 -DO=1 -DP=1 -DQ=1 -DR=1 -DS=1 -DT=1 -DU=1 -DV=1 -DW=1 -DX=1 -DY=1 -DZ=1
#include <sycl_lower.hpp>

static_assert(A + B + C + D + E + F + G + H + I + J + K + L + M + N + O + P + Q + R + S + T + U + V + W + X + Y + Z == 26);
