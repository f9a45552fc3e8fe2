// Writes each launch as one line, a Python literal, to the file that SERIAL_RECORD names; tests/serial/replay.py reads it.
#pragma once
#include "loops.hpp"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace serial {

template <class T> inline constexpr bool is_vec = sycl::detail::lanes_of<T> > 1;
template <class T> concept accessor_like = requires(T a) { a.get_pointer(), a.get_range(); };

// Calls `visit` with each number, pointer, vec and accessor in `object`, in the order of a kernel's arguments.
template <class T, class Visit> void each_leaf(const T &object, const Visit &visit) {
  if constexpr (__is_array(T)) {
    for (const auto &element : object) each_leaf(element, visit);
  } else if constexpr (__is_class(T) && !is_vec<T> && !accessor_like<T>) {
    // Clang opens aggregates itself. It gives a field that it can print as it is, and any other by its address.
    __builtin_dump_struct(&object, [&](const char *format, const auto &...parts) {
      if constexpr (sizeof...(parts) == 4) {
        const auto &field = (static_cast<void>(0), ..., parts);
        using Field = __remove_cvref(decltype(field));
        if constexpr (__is_pointer(Field) && !__is_void(__remove_pointer(Field)))
          if (strstr(format, "*%p")) return each_leaf(*field, visit);
        visit(field);
      }
    });
  } else {
    visit(object);
  }
}

struct block {
  const unsigned char *start;
  size_t size, element_size;
  unsigned char *mask; // for one element: 0 in its padding, whose content a kernel need not keep
  bool is_used;
};
inline block blocks[1024], *blocks_end = blocks;
inline FILE *out = getenv("SERIAL_RECORD") ? fopen(getenv("SERIAL_RECORD"), "w") : nullptr;

template <class T> void remember(T *data, size_t count) {
  auto *start = reinterpret_cast<const unsigned char *>(data);
  auto *mask = new unsigned char[sizeof(T)]();
  if (count)
    each_leaf(*data, [&](const auto &leaf) {
      size_t offset = reinterpret_cast<const unsigned char *>(&leaf) - start, size = sizeof leaf;
      if constexpr (sycl::detail::lanes_of<__remove_cvref(decltype(leaf))> == 3) size = size / 4 * 3;
      if (offset < sizeof(T)) memset(mask + offset, 0xff, size);
      else memset(mask, 0xff, sizeof(T)); // a bit-field comes as a copy, so its place is unknown
    });
  if (blocks_end == blocks + sizeof blocks / sizeof *blocks) abort();
  *blocks_end++ = {start, count * sizeof(T), sizeof(T), mask, false};
}

inline void forget(const void *data) {
  for (block *b = blocks; b < blocks_end; ++b)
    if (b->start == data) *b = *--blocks_end;
}

inline void write_bytes(const char *key, const void *data, size_t size) {
  fprintf(out, "\"%s\":\"", key);
  for (size_t i = 0; i < size; ++i) fprintf(out, "%02x", static_cast<const unsigned char *>(data)[i]);
  fputs("\",", out);
}

template <int N> void write_size(const char *key, const sycl::range<N> &size) {
  fprintf(out, "\"%s\":[", key);
  for (int d = 0; d < N; ++d) fprintf(out, d ? ",%zu" : "%zu", size[d]);
  fputs("],", out);
}

template <class T> void write_dtype() {
  if constexpr (is_vec<T>) write_dtype<typename T::element_type>();
  else if constexpr (__is_enum(T)) write_dtype<__underlying_type(T)>();
  else if constexpr (__is_array(T)) write_dtype<__remove_cv(__remove_all_extents(T))>();
  else if constexpr (__is_void(T)) write_dtype<unsigned char>();
  else {
    char kind = __is_same(T, bool) ? 'b' : __is_floating_point(T) ? 'f' : __is_signed(T) ? 'i' : __is_integral(T) ? 'u' : 'V';
    fprintf(out, "\"dtype\":\"%c%zu\",", kind, sizeof(T));
  }
}

template <class T> void write_pointer(T *pointer) {
  auto *address = reinterpret_cast<const unsigned char *>(pointer);
  write_dtype<__remove_cv(T)>();
  if (!pointer) return;
  block *found = nullptr;
  for (block *b = blocks; b < blocks_end; ++b)
    if (address >= b->start && address <= b->start + b->size && (!found || b->start > found->start)) found = b;
  if (!found) fputs("a kernel captures a pointer that is not to shared memory\n", stderr), exit(2);
  found->is_used = true;
  fprintf(out, "\"block\":\"%td\",\"offset\":%td,", found - blocks, address - found->start);
}

template <class T> void write_argument(const T &leaf) {
  if constexpr (accessor_like<T>) {
    write_size("shape", leaf.get_range());
    if (decltype(leaf.get_pointer())::address_space != sycl::access::address_space::local_space) write_pointer(leaf.begin());
  } else if constexpr (__is_pointer(T)) {
    write_pointer(leaf);
  } else {
    write_dtype<T>();
    write_bytes("value", &leaf, sizeof(T));
    fprintf(out, "\"lanes\":%d,", is_vec<T> ? sycl::detail::lanes_of<T> : 1);
  }
}

inline void write_memory(const char *key) {
  fprintf(out, "\"%s\":{", key);
  for (block *b = blocks; b < blocks_end; ++b) {
    if (!b->is_used) continue;
    fprintf(out, "\"%td\":{", b - blocks);
    write_bytes("bytes", b->start, b->size), write_bytes("mask", b->mask, b->element_size);
    fputs("},", out);
  }
  fputs("},", out);
}


template <int N, class F, class Run>
void record(const sycl::range<N> &groups, const sycl::range<N> *size, const F &body, const Run &run) {
  if (!out) return run();
  for (block *b = blocks; b < blocks_end; ++b) b->is_used = false;
  fprintf(out, "{\"kernel\":\"%s\",", __builtin_sycl_unique_stable_name(F));
  write_size("groups", groups);
  if (size) write_size("group_size", *size);
  fputs("\"arguments\":[", out);
  each_leaf(body, [](const auto &leaf) { fputs("{", out), write_argument(leaf), fputs("},", out); });
  fputs("],", out);
  write_memory("before");
  run();
  write_memory("after");
  fputs("}\n", out), fflush(out);
}

} // namespace serial
