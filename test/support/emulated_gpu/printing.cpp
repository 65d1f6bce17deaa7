// A GPU's printf, which takes its arguments packed in one buffer.
#include "machine.hpp"

#include <cstdio>
#include <cstring>
#include <string>

namespace {

class Arguments {
public:
  explicit Arguments(const char *packed) : packed(packed) {}

  template <class T> T next() {
    offset += (sizeof(T) - (offset % sizeof(T))) % sizeof(T);
    T value;
    std::memcpy(static_cast<void *>(&value), packed + offset, sizeof(T));
    offset += sizeof(T);
    return value;
  }

private:
  const char *packed;
  std::size_t offset = 0;
};

void print_conversion(std::string conversion, Arguments &arguments) {
  for (std::size_t star = conversion.find('*'); star != std::string::npos;
       star = conversion.find('*'))
    conversion.replace(star, 1, std::to_string(arguments.next<int>()));
  const auto has_any_of = [&](const char *letters) {
    return conversion.find_first_of(letters) != std::string::npos;
  };
  if (conversion == "%%")
    std::putchar('%');
  else if (has_any_of("aAeEfFgG"))
    std::printf(conversion.c_str(), arguments.next<double>());
  else if (has_any_of("spljzt"))
    std::printf(conversion.c_str(), arguments.next<void *>());
  else
    std::printf(conversion.c_str(), arguments.next<int>());
}

} // namespace

EXPORT int emulated_vprintf(const char *format, const char *packed) {
  Arguments arguments(packed);
  while (*format != '\0') {
    if (*format != '%') {
      std::putchar(*format++);
      continue;
    }
    const std::string rest(format);
    const std::size_t size = std::strcspn(format + 1, "aAcdeEfFgGiopsuxX%") + 2;
    print_conversion(rest.substr(0, size), arguments);
    format += std::min(size, rest.size());
  }
  std::fflush(stdout);
  return 0;
}
