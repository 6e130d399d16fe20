// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_COMMANDS_H
#define DML_COMMANDS_H

#include <stdexcept>
#include <string>
#include <vector>

namespace ns3::dml::command
{

constexpr int EXIT_BAD_INPUT = 2;
constexpr int EXIT_STUCK = 3;
constexpr int EXIT_INTERRUPTED = 130;

/// A run has failed on its way, and saved itself. The exception that ended it is nested.
class RunFailure : public std::runtime_error
{
  public:
    using std::runtime_error::runtime_error;
};

using Arguments = std::vector<std::string>;

/// @name Each takes the words after its own name, returns the exit status, and throws Error for bad
/// input.
/// @{
int Run(const Arguments& arguments);
int List(const Arguments& arguments);
int Check(const Arguments& arguments);
int Bench(const Arguments& arguments);
/// @}

/// The same for the whole command line, without the program's name.
int Dispatch(const Arguments& words);

} // namespace ns3::dml::command

#endif // DML_COMMANDS_H
