// What the fuzzers drive. Each returns normally for any bytes, whether it reads or refuses them.
#pragma once

#include <string>

namespace giveortake::fuzz {

void numbers(const std::string& bytes);
void units(const std::string& bytes);
void formulas(const std::string& bytes);
void scenarios(const std::string& bytes);
void tables(const std::string& bytes);
void logs(const std::string& bytes);

}  // namespace giveortake::fuzz
