#include <iostream>

#include "host/frontends/cli/commands.hpp"

int main(int argc, char** argv) {
  try {
    return giveortake::cli::dispatch(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return giveortake::cli::kFailed;
  }
}
