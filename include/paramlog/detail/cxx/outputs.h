/* Makes the struct paramlog_output_ of a PARAMLOG_OUT in C++. Its value is always an address. */
#ifndef PARAMLOG_DETAIL_CXX_OUTPUTS_H
#define PARAMLOG_DETAIL_CXX_OUTPUTS_H
#pragma GCC system_header

#include <paramlog/detail/cxx/values.h>
#include <paramlog/detail/pp/outputs.h>

extern "C++" {
namespace paramlog_cxx_
{
namespace
{

/* What the file has for reading tensors, at the place of the macro. */
struct tensor_hooks {
    paramlog_tensor_writer_ *writer;
    paramlog_cuda_finder_ *find;
};

inline paramlog_output_ output_of(const argument &held)
{
    paramlog_output_ made = {};
    made.ref = held.ref;
    __builtin_memcpy(&made.value.data, held.value, sizeof made.value.data);
    return made;
}

/* A string and a void pointer are logged as any argument is. Any other pointer stands for its
 * object. */
template <class T_> paramlog_output_ keep_object(T_ &object, tensor_hooks hooks)
{
    using U_ = std::remove_pointer_t<T_>;
    static_assert(!std::is_function<U_>::value, "paramlog: a function is no output");
    argument held;
    if constexpr (!std::is_pointer<T_>::value) {
        held.hold<T_ &>(__builtin_addressof(object));
    } else if constexpr (std::is_void<U_>::value || is_character<std::remove_const_t<U_>>) {
        held.hold<U_ *>(object);
    } else {
        held.hold<U_ &>(object);
    }
    paramlog_output_ made = output_of(held);
    if constexpr (__is_class(std::remove_pointer_t<U_>) || __is_union(std::remove_pointer_t<U_>)) {
        made.writer = hooks.writer;
        made.find = hooks.find;
    }
    return made;
}

/* These make the argument of a call, in which temporaries live until the exit. */

template <class T_> output<T_ &&> object_output(tensor_hooks hooks, T_ &&object)
{
    return {static_cast<T_ &&>(object), keep_object(object, hooks)};
}

template <int Form, class T_, class Count>
output<std::decay_t<T_>> list_output(wrapped<Form, T_> list, Count count)
{
    paramlog_output_ made = output_of(list);
    if constexpr (std::is_pointer<Count>::value) {
        using N_ = std::remove_cv_t<std::remove_pointer_t<Count>>;
        static_assert(is_integer<N_> && sizeof(N_) <= 8, "paramlog: a count is an integer");
        made.count = count;
        made.count_size = sizeof(N_);
        made.count_signed = scalar_kind<N_>() == PARAMLOG_KIND_SIGNED_;
    } else {
        made.value.count = static_cast<int64_t>(count);
    }
    return {list.pointer, made};
}

template <class T_, class Tensor>
output<T_ *> buffer_output(tensor_hooks hooks, buffer<T_, Tensor> &&dense)
{
    return {dense.pointer, keep_object(dense.tensor, hooks)};
}

template <class T_> output<T_> hex_output(T_ value)
{
    static_assert(!sizeof(T_), PARAMLOG_NO_HEX_OUTPUT_);
    return {value, {}};
}

/* A scope outlives them. */
template <class T_> paramlog_output_ lasting(const output<T_> &made)
{
    static_assert(std::is_lvalue_reference<T_>::value ||
                      std::is_pointer<std::remove_reference_t<T_>>::value,
                  "paramlog: a temporary would be gone at the exit; put it in a variable");
    return made.kept;
}

} // namespace
} // namespace paramlog_cxx_
}

#define PARAMLOG_TENSOR_HOOKS_                                                                     \
    (::paramlog_cxx_::tensor_hooks{PARAMLOG_TENSOR_WRITER_, PARAMLOG_CUDA_FINDER_})

/* An `output`, for each form. */
#define PARAMLOG_FORM_ONE_OUTPUT_(form, key, e, count)                                             \
    ::paramlog_cxx_::object_output(PARAMLOG_TENSOR_HOOKS_, e)
#define PARAMLOG_FORM_TENSOR_OUTPUT_(form, key, e, count)                                          \
    ::paramlog_cxx_::buffer_output(PARAMLOG_TENSOR_HOOKS_, PARAMLOG_BUFFER_(key, e, count))
#define PARAMLOG_FORM_LIST_OUTPUT_(form, key, e, count)                                            \
    ::paramlog_cxx_::list_output(form##ARGUMENT_(form, e, 0), count)
#define PARAMLOG_FORM_SHAPE_OUTPUT_ PARAMLOG_FORM_LIST_OUTPUT_
#define PARAMLOG_FORM_LIST_IN_HEX_OUTPUT_ PARAMLOG_FORM_LIST_OUTPUT_
#define PARAMLOG_FORM_TEXT_OUTPUT_(form, key, e, count) PARAMLOG_FORM_LIST_OUTPUT_(form, key, e, 0)
#define PARAMLOG_FORM_ADDRESS_OUTPUT_ PARAMLOG_FORM_TEXT_OUTPUT_
#define PARAMLOG_FORM_ONE_IN_HEX_OUTPUT_(form, key, e, count) ::paramlog_cxx_::hex_output(e)

#define PARAMLOG_KEEP_(n, form, key, e, count, ...)                                                \
    *paramlog_next_++ = ::paramlog_cxx_::lasting(PARAMLOG_IF_TENSOR_(                              \
        form,                                                                                      \
        PARAMLOG_FORM_ONE_OUTPUT_(                                                                 \
            ~, ~, paramlog_all_kept_->n = PARAMLOG_LOGGED_(form, key, e, count), ~),               \
        form##OUTPUT_(form, key, e, count)));

#endif
