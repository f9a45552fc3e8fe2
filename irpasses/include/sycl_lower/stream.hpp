// stream. The device only logs values; runtime/arguments/stream.py formats them, with each item's lines together.
#pragma once
#include "atomic.hpp"
#include "marray.hpp"
#include "nd_item.hpp"
#include "special.hpp"
#include "vec.hpp"

namespace sycl {
inline namespace _V1 {

enum class stream_manipulator {
  flush, dec, hex, oct, noshowbase, showbase, noshowpos, showpos, endl, fixed, scientific, hexfloat, defaultfloat
};
#define SYCL_LOWER_MANIPULATOR(name) inline constexpr auto name = stream_manipulator::name;
SYCL_LOWER_MANIPULATOR(flush) SYCL_LOWER_MANIPULATOR(dec) SYCL_LOWER_MANIPULATOR(hex) SYCL_LOWER_MANIPULATOR(oct)
SYCL_LOWER_MANIPULATOR(noshowbase) SYCL_LOWER_MANIPULATOR(showbase) SYCL_LOWER_MANIPULATOR(noshowpos)
SYCL_LOWER_MANIPULATOR(showpos) SYCL_LOWER_MANIPULATOR(endl) SYCL_LOWER_MANIPULATOR(fixed)
SYCL_LOWER_MANIPULATOR(scientific) SYCL_LOWER_MANIPULATOR(hexfloat) SYCL_LOWER_MANIPULATOR(defaultfloat)
#undef SYCL_LOWER_MANIPULATOR

namespace detail {

enum class logged : uint32_t { text, manipulator, precision, width, float32, float64, unsigned64, int16, int32, int64,
                               address };

struct precision_manipulator { int digits; };
struct width_manipulator { int letters; };

} // namespace detail

inline detail::precision_manipulator setprecision(int digits) { return {digits}; }
inline detail::width_manipulator setw(int width) { return {width}; }

class stream {
  SYCL_LOWER_SPECIAL_CLASS;
  template <class T> friend const stream &operator<<(const stream &out, const T &value);
  uint32_t *words;
  uint32_t capacity;

  // The first word counts the records. Each has four words: the item, the kind, and a value of 64 bits.
  void log(detail::logged kind, uint64_t value) const {
    atomic_ref<uint32_t, memory_order::relaxed, memory_scope::device> count(words[0]);
    if (count.load() > capacity) return; // so that the count cannot wrap around
    uint32_t slot = count++;
    if (slot >= capacity) return;
    detail::group_queries<3> launch;
    uint32_t *record = words + 4 * size_t(slot + 1);
    record[0] = launch.get_group_linear_id() * launch.get_local_linear_range() + launch.get_local_linear_id();
    record[1] = uint32_t(kind), record[2] = uint32_t(value), record[3] = uint32_t(value >> 32);
  }

  // Each item has its own format, so in group code all of them make this call.
  SYCL_LOWER_MARK("work_item_scope") void set_format(detail::logged kind, uint64_t value) const { log(kind, value); }

  void write(const char *text) const {
    while (*text) {
      uint64_t packed = 0;
      for (int shift = 0; shift < 64 && *text; shift += 8) packed |= uint64_t(uint8_t(*text++)) << shift;
      log(detail::logged::text, packed);
    }
  }
  void write(char letter) const { log(detail::logged::text, uint8_t(letter)); }
  void write(stream_manipulator manipulator) const {
    if (manipulator == flush || manipulator == endl) log(detail::logged::manipulator, uint64_t(manipulator));
    else set_format(detail::logged::manipulator, uint64_t(manipulator));
  }
  void write(detail::precision_manipulator precision) const { set_format(detail::logged::precision, precision.digits); }
  void write(detail::width_manipulator width) const { set_format(detail::logged::width, width.letters); }
  void write(char *text) const { write(static_cast<const char *>(text)); }
  template <class T> void write(T *pointer) const { log(detail::logged::address, reinterpret_cast<size_t>(pointer)); }
  template <class T, access::address_space Space, access::decorated Decorated>
  void write(multi_ptr<T, Space, Decorated> pointer) const { write(static_cast<const void *>(pointer.get())); }
  void write(ext::oneapi::bfloat16 number) const { write(float(number)); }
  void write(half number) const { write(float(number)); }
  void write(float number) const { log(detail::logged::float32, bit_cast<uint32_t>(number)); }
  void write(double number) const { log(detail::logged::float64, bit_cast<uint64_t>(number)); }
  template <class T, detail::only_if<__is_integral(T)> = 0> void write(T number) const {
    using detail::logged;
    constexpr logged signed_kind = sizeof(T) == 8 ? logged::int64 : sizeof(T) == 2 ? logged::int16 : logged::int32;
    log(__is_signed(T) ? signed_kind : logged::unsigned64, uint64_t(number));
  }
  template <class List> void write_list(const List &list, int count) const {
    write('{');
    for (int i = 0; i < count; ++i) {
      if (i) write(','), write(' ');
      write(list[i]);
    }
    write('}');
  }
  template <class T, detail::only_if<(detail::lanes_of<T> > 0)> = 0> void write(const T &lanes) const {
    write_list(lanes, detail::lanes_of<T>);
  }
  template <int N> void write(const id<N> &index) const { write_list(index, N); }
  template <int N> void write(const range<N> &extents) const { write_list(extents, N); }
  template <class... Parts> void write_all(const Parts &...parts) const { (write(parts), ...); }
  template <int N, bool WithOffset> void write(const item<N, WithOffset> &it) const {
    write_all("item(range: ", it.get_range(), ", id: ", it.get_id());
    if constexpr (WithOffset) write_all(", offset: ", it.get_offset());
    write(')');
  }
  template <int N> void write(const nd_range<N> &sizes) const {
    write_all("nd_range(global_range: ", sizes.get_global_range(), ", local_range: ", sizes.get_local_range(),
              ", offset: ", sizes.get_offset(), ')');
  }
  template <int N> void write(const nd_item<N> &it) const {
    write_all("nd_item(global_id: ", it.get_global_id(), ", local_id: ", it.get_local_id(), ')');
  }
  template <int N> void write(const group<N> &g) const {
    write_all("group(id: ", g.get_group_id(), ", global_range: ", g.get_global_range(), ", local_range: ",
              g.get_local_range(), ", group_range: ", g.get_group_range(), ')');
  }
  template <int N> void write(const h_item<N> &it) const {
    write_all("h_item(\n  global ", it.get_global(), "\n  logical local ", it.get_logical_local(),
              "\n  physical local ", it.get_physical_local(), "\n)");
  }
  template <class T, detail::only_if<!__is_integral(T) && __is_enum(T) && !__is_scoped_enum(T)> = 0>
  void write(T constant) const { write(+constant); }

public:
  void __init(uint32_t *log, uint32_t records) { words = log, capacity = records; }
};

template <class T> const stream &operator<<(const stream &out, const T &value) { return out.write(value), out; }

} // namespace _V1
} // namespace sycl
