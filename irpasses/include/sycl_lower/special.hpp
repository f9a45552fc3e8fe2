// Special classes, which a kernel receives as the parameters of their __init method.
#pragma once
#include "base.hpp"

// Stands in the body of a class. Clang emits only what a kernel reaches, so the class gets a kernel that mentions it.
#define SYCL_LOWER_SPECIAL_CLASS                                                                                       \
  friend struct ::sycl::detail::special_class;                                                                         \
  [[gnu::used]] void __sycl_special_class() { ::sycl::detail::emit_special_class(this); }                              \
  static_assert(true)

namespace sycl {
inline namespace _V1 {
namespace detail {

struct special_class {
  template <class T> static auto init(int) -> decltype(&T::__init) { return &T::__init; }
  template <class T> static bool init(...) { return false; }
  template <class T> static auto init_esimd(int) -> decltype(&T::__init_esimd) { return &T::__init_esimd; }
  template <class T> static bool init_esimd(...) { return false; }
  template <class T> static auto init_strided(int) -> decltype(&T::__init_strided) { return &T::__init_strided; }
  template <class T> static bool init_strided(...) { return false; }
  template <class T> static auto finalize(int) -> decltype(void(declval<T>().__finalize()), &T::__finalize) {
    return &T::__finalize;
  }
  template <class T> static bool finalize(...) { return false; }

  // Looking a name up in a class derived from both T and `names` is ambiguous exactly if T has it too.
  struct names {
    int __init_esimd, __finalize;
  };
  template <class T> struct both : conditional<__is_final(T), special_class, T>, names {};
  template <class T> static auto lacks_init_esimd(int) -> decltype(&both<T>::__init_esimd);
  template <class T> static void lacks_init_esimd(...);
  template <class T> static auto lacks_finalize(int) -> decltype(&both<T>::__finalize);
  template <class T> static void lacks_finalize(...);

  // The passes read the class's type from the pointer arithmetic, and its methods from what is mentioned.
  template <class T> SYCL_LOWER_MARK("sycl_special_class") [[clang::optnone]] static T *describe(T *object) {
    static_assert(!__is_same(decltype(init<T>(0)), bool),
                  "a special class needs one __init method: it is missing or overloaded");
    static_assert(!__is_same(decltype(init_esimd<T>(0)), bool) || !__is_void(decltype(lacks_init_esimd<T>(0))),
                  "the __init_esimd method of a special class must not be overloaded");
    static_assert(!__is_same(decltype(finalize<T>(0)), bool) || !__is_void(decltype(lacks_finalize<T>(0))),
                  "the __finalize method of a special class takes no parameters and must not be overloaded");
    init<T>(0), init_esimd<T>(0), init_strided<T>(0), finalize<T>(0);
    return object + 1;
  }
};

template <class T> struct special_class_kernel;

template <class T> SYCL_LOWER_ENTRY_POINT(special_class_kernel<T>) void emit_special_class(T *object) {
  special_class::describe(object);
}

} // namespace detail
} // namespace _V1
} // namespace sycl
