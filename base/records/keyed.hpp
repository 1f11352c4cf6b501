#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace giveortake {

using NamePair = std::pair<std::string, std::string>;

// A key as JSON spells it: "cost", "0.05" or "a,b".
inline const std::string& key_text(const std::string& name) { return name; }
std::string key_text(double level);
inline std::string key_text(const NamePair& pair) { return pair.first + "," + pair.second; }
inline void read_key(const std::string& text, std::string& name) { name = text; }
void read_key(const std::string& text, double& level);
void read_key(const std::string& text, NamePair& pair);

/// Values by key, in a meaningful order.
template <class Key, class T>
struct Keyed : std::vector<std::pair<Key, T>> {
  [[nodiscard]] const T* find(const Key& key) const {
    const auto found =
        std::find_if(this->begin(), this->end(), [&](const auto& entry) { return entry.first == key; });
    return found == this->end() ? nullptr : &found->second;
  }

  const T& operator[](const Key& key) const {
    if (const T* value = find(key)) return *value;
    throw std::out_of_range("the result has nothing for '" + key_text(key) + "'");
  }

  [[nodiscard]] std::vector<Key> keys() const {
    std::vector<Key> all;
    for (const auto& entry : *this) all.push_back(entry.first);
    return all;
  }
};

template <class T>
using Named = Keyed<std::string, T>;
template <class T>
using ByLevel = Keyed<double, T>;
template <class T>
using ByPair = Keyed<NamePair, T>;

}  // namespace giveortake
