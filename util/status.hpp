// Exit statuses, and the exceptions that lead to them.
#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace laurentia {

inline constexpr int exit_ok = 0;
inline constexpr int exit_wrong = 1;      // a wrong answer or a failed check
inline constexpr int exit_usage = 2;      // bad usage or input: any std::invalid_argument
inline constexpr int exit_resources = 3;  // out of resources, or a device fault: any other exception

// Bad usage or input. The message is one line that names the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

int exit_status_of(const std::exception& error);
std::string message_of(const std::exception& error);

// Writes "PROGRAM: message" as one line of standard error, with control characters made harmless.
void tell(const std::string& message);

// `text` in quotes for a message, shortened if it is long.
std::string in_quotes(std::string_view text);

}  // namespace laurentia
