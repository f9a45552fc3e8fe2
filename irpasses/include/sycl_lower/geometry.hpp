// The geometric builtins, on numbers, vec and marray.
#pragma once
#include "math.hpp"

SYCL_LOWER_BEGIN_NODEBUG
namespace sycl {
inline namespace _V1 {
namespace detail {

// A point in the type that it is computed in. A number is a point of one dimension.
template <class Point, number<element_of<Point>> = 0>
using coordinates_of = marray<computed<element_of<Point>>, lanes_of<Point> ? lanes_of<Point> : 1>;
template <class A, class B> using same_points = only_if<__is_same(shape_of<A>, shape_of<B>), element_of<A>>;

template <class Point> coordinates_of<Point> as_computed(const Point &point) {
  return generate<coordinates_of<Point>>([&](int i) { return lane<element_of<Point>>(point, i); });
}

template <class T, size_t N> T sum_of_products(const marray<T, N> &a, const marray<T, N> &b) {
  T sum = a[0] * b[0];
  lanes<N - 1>::each([&](int i) { sum += a[i + 1] * b[i + 1]; });
  return sum;
}

template <class T, size_t N> T largest_magnitude(const marray<T, N> &point) {
  T largest = 0;
  lanes<N>::each([&](int i) { largest = sycl::max(largest, sycl::fabs(point[i])); });
  return largest;
}

// A power of two by which to scale a point, so that its squares neither overflow nor vanish; or its inverse.
template <class T> T safe_scale(T largest, bool inverse) {
  constexpr T huge = sizeof(T) == 4 ? 0x1p60 : 0x1p500, tiny = sizeof(T) == 4 ? 0x1p-40 : 0x1p-400;
  constexpr T down = sizeof(T) == 4 ? 0x1p-70 : 0x1p-600, up = sizeof(T) == 4 ? 0x1p100 : 0x1p700;
  return largest > huge ? (inverse ? 1 / down : down) : largest < tiny ? (inverse ? 1 / up : up) : T(1);
}

template <class T, size_t N> T safe_length(const marray<T, N> &point) {
  T largest = largest_magnitude(point);
  marray<T, N> scaled = point * safe_scale(largest, false);
  return sycl::sqrt(sum_of_products(scaled, scaled)) * safe_scale(largest, true);
}

template <class Point, class T, size_t N> auto unit_point(const marray<T, N> &direction) {
  T size = sycl::sqrt(sum_of_products(direction, direction)), divisor = size == 0 ? T(1) : size;
  return per_lane<shape_of<Point>>([&](int i) { return element_of<Point>(direction[i] / divisor); });
}

} // namespace detail

template <class A, class B, class = detail::coordinates_of<A>> detail::same_points<A, B> dot(const A &a, const B &b) {
  return detail::sum_of_products(detail::as_computed(a), detail::as_computed(b));
}
template <class A, class = detail::coordinates_of<A>> detail::element_of<A> length(const A &point) {
  return detail::safe_length(detail::as_computed(point));
}
template <class A, class B, class = detail::coordinates_of<A>>
detail::same_points<A, B> distance(const A &a, const B &b) {
  return detail::safe_length(detail::as_computed(a) - detail::as_computed(b));
}

// If some coordinates are infinite, they alone give the direction.
template <class A, class Coordinates = detail::coordinates_of<A>> auto normalize(const A &point) {
  using T = typename Coordinates::value_type;
  Coordinates given = detail::as_computed(point);
  T largest = detail::largest_magnitude(given);
  T scale = sycl::isinf(largest) ? T(0) : detail::safe_scale(largest, false);
  return detail::unit_point<A>(detail::generate<Coordinates>(
      [&](int i) { return sycl::isinf(given[i]) ? sycl::copysign(T(1), given[i]) : given[i] * scale; }));
}

template <class A, class B, class = detail::coordinates_of<A>, class T = detail::same_points<A, B>,
          detail::only_if<detail::lanes_of<A> == 3 || detail::lanes_of<A> == 4> = 0>
auto cross(const A &a, const B &b) {
  auto p = detail::as_computed(a), q = detail::as_computed(b);
  return detail::per_lane<detail::shape_of<A>>(
      [&](int i) { return i == 3 ? T(0) : T(p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3]); });
}

// These may overflow.
template <class A, class = detail::coordinates_of<A>> detail::element_of<A> fast_length(const A &point) {
  return sycl::sqrt(sycl::dot(point, point));
}
template <class A, class B, class = detail::coordinates_of<A>>
detail::same_points<A, B> fast_distance(const A &a, const B &b) {
  return sycl::fast_length(a - b);
}
template <class A, class = detail::coordinates_of<A>> auto fast_normalize(const A &point) {
  return detail::unit_point<A>(detail::as_computed(point));
}

} // namespace _V1
} // namespace sycl
SYCL_LOWER_END_NODEBUG
