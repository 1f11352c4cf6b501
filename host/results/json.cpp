#include "host/results/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

using Json = nlohmann::ordered_json;

// Each record's keys are listed once, for writing and for reading. Renaming one breaks users' scripts and files.
#define FIELD(name) visit(#name, record.name)

template <class Record, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<Record>, Wanted>;

// clang-format off
void fields(Is<Index> auto& record, auto visit) { FIELD(value); FIELD(low); FIELD(high); }
void fields(Is<Ends> auto& record, auto visit) { FIELD(low); FIELD(high); }
void fields(Is<Headline> auto& record, auto visit) { FIELD(value); FIELD(share_below); FIELD(by); }
void fields(Is<Histogram> auto& record, auto visit) { FIELD(scale); FIELD(edges); FIELD(counts); }
void fields(Is<ScopeResult> auto& record, auto visit) { FIELD(title); FIELD(leaves_out); FIELD(note); }
void fields(Is<Convergence> auto& record, auto visit) { FIELD(target); FIELD(achieved); FIELD(reached); FIELD(cap); }
void fields(Is<CatalogueValue> auto& record, auto visit) {
  FIELD(input); FIELD(value); FIELD(unit); FIELD(basis); FIELD(date); FIELD(source); FIELD(about);
}
void fields(Is<CatalogueEntry> auto& record, auto visit) {
  FIELD(name); FIELD(title); FIELD(developer); FIELD(aliases); FIELD(years); FIELD(values);
}
void fields(Is<Device> auto& record, auto visit) { FIELD(name); FIELD(description); FIELD(usable); FIELD(reason); }

void fields(Is<Sensitivity> auto& record, auto visit) {
  FIELD(scale); FIELD(first); FIELD(total); FIELD(second); FIELD(shapley);
}

void fields(Is<InputResult> auto& record, auto visit) {
  FIELD(value); FIELD(unit); FIELD(basis); FIELD(source); FIELD(date); FIELD(label); FIELD(about); FIELD(question);
  FIELD(shared_as); FIELD(used); FIELD(uncertain); FIELD(published); FIELD(median); FIELD(interval);
}

void fields(Is<OutputResult> auto& record, auto visit) {
  FIELD(unit); FIELD(label); FIELD(scope); FIELD(counterpart); FIELD(mean); FIELD(mean_error); FIELD(sd); FIELD(min);
  FIELD(max); FIELD(invalid); FIELD(constant); FIELD(quantiles); FIELD(quantile_errors); FIELD(interval);
  FIELD(interval_errors); FIELD(as_published); FIELD(headline); FIELD(sensitivity); FIELD(sensitivity_reason);
  FIELD(at_medians); FIELD(tornado); FIELD(histogram);
}

void fields(Is<Result> auto& record, auto visit) {
  FIELD(title); FIELD(version); FIELD(samples); FIELD(seed); FIELD(sampler); FIELD(precision); FIELD(replicates);
  FIELD(device); FIELD(processor); FIELD(interval); FIELD(analyses); FIELD(sensitivity_samples);
  FIELD(indices_requested); FIELD(scale); FIELD(tolerance); FIELD(changed); FIELD(warnings); FIELD(scopes);
  FIELD(inputs); FIELD(correlations); FIELD(drawn); FIELD(outputs); FIELD(sentence); FIELD(comparison);
}
void fields(Is<Ratio> auto& record, auto visit) {
  FIELD(median); FIELD(interval); FIELD(constant); FIELD(chance_a_exceeds_b);
}
void fields(Is<Reading> auto& record, auto visit) { FIELD(shared); FIELD(ratios); }
void fields(Is<Difference> auto& record, auto visit) { FIELD(a); FIELD(b); FIELD(unit); FIELD(label); }
void fields(Is<Comparison> auto& record, auto visit) {
  FIELD(a); FIELD(b); FIELD(outputs); FIELD(shared); FIELD(readings); FIELD(differences);
}
void fields(Is<Placing> auto& record, auto visit) {
  FIELD(output); FIELD(claim); FIELD(unit); FIELD(share_below); FIELD(verdict); FIELD(label); FIELD(scope);
  FIELD(leaves_out); FIELD(constant); FIELD(median); FIELD(interval);
}
void fields(Is<Implied> auto& record, auto visit) {
  FIELD(value); FIELD(unit); FIELD(share_below); FIELD(values); FIELD(label);
}
void fields(Is<Question> auto& record, auto visit) {
  FIELD(input); FIELD(question); FIELD(measure); FIELD(now); FIELD(pinned); FIELD(shrinkage);
}
void fields(Is<Check> auto& record, auto visit) {
  fields(static_cast<const Placing&>(record), visit);
  FIELD(title); FIELD(named); FIELD(headline); FIELD(samples); FIELD(seed); FIELD(level); FIELD(implied);
  FIELD(other_scopes); FIELD(on_trust); FIELD(questions); FIELD(inputs); FIELD(sentence); FIELD(changed);
  FIELD(precision); FIELD(warnings); FIELD(other_headlines);
}
void fields(Is<Spread> auto& record, auto visit) { FIELD(quantiles); FIELD(interval); }
void fields(Is<Envelope> auto& record, auto visit) { FIELD(unit); FIELD(quantiles); FIELD(interval); FIELD(variants); }
void fields(Is<Survival> auto& record, auto visit) {
  FIELD(output); FIELD(claim); FIELD(verdict); FIELD(survives); FIELD(variants);
}
void fields(Is<Robustness> auto& record, auto visit) {
  FIELD(title); FIELD(samples); FIELD(seed); FIELD(level); FIELD(focus); FIELD(outputs); FIELD(verdicts);
  FIELD(changed); FIELD(precision); FIELD(warnings);
}
void fields(Is<Verification> auto& record, auto visit) {
  FIELD(agrees); FIELD(tolerance); FIELD(largest_difference); FIELD(figures); FIELD(differences); FIELD(stored_on);
  FIELD(run_on);
}
void fields(Is<ShardNumber> auto& record, auto visit) { FIELD(number); FIELD(count); }
void fields(Is<Shard> auto& record, auto visit) {
  FIELD(share); FIELD(start); FIELD(keep); FIELD(may_widen); FIELD(plans);
}
void fields(Is<BatchRow> auto& record, auto visit) {
  FIELD(name); FIELD(line); FIELD(carried); FIELD(with); FIELD(set); FIELD(fell_back); FIELD(ignored);
  FIELD(price_date); FIELD(error); FIELD(result);
}
void fields(Is<Batch> auto& record, auto visit) {
  FIELD(title); FIELD(table); FIELD(unused_columns); FIELD(share); FIELD(identity); FIELD(rows);
}
// clang-format on

#undef FIELD

template <class T>
constexpr bool kIsOptional = false;
template <class T>
constexpr bool kIsOptional<std::optional<T>> = true;
template <class T>
constexpr bool kIsNamed = false;
template <class T>
constexpr bool kIsNamed<Named<T>> = true;
template <class T>
constexpr bool kIsList = false;
template <class T>
constexpr bool kIsList<std::vector<T>> = true;

template <class T>
Json encode(const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    return std::isfinite(value) ? Json(value) : Json();
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (kIsOptional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (kIsList<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else {
    Json::object_t object;  // appended to directly, since inserting by key searches every earlier one
    if constexpr (kIsNamed<T>) {
      object.reserve(value.size());
      for (const auto& [name, item] : value) object.emplace_back(name, encode(item));
    } else {
      fields(value, [&](const char* name, const auto& field) { object.emplace_back(name, encode(field)); });
    }
    return object;
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, double>) {
    value = json.is_null() ? kNaN : json.get<double>();
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    value = json.get<T>();
  } else if constexpr (kIsOptional<T>) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (kIsList<T>) {
    value.clear();
    for (const Json& item : json.get_ref<const Json::array_t&>()) decode(item, value.emplace_back());
  } else if constexpr (kIsNamed<T>) {
    for (const auto& [name, item] : json.get_ref<const Json::object_t&>()) {
      value.emplace_back().first = name;
      decode(item, value.back().second);
    }
  } else {
    // A file from an earlier version lacks the keys that were added since.
    fields(value, [&](const char* name, auto& field) {
      if (json.contains(name)) decode(json[name], field);
    });
  }
}

std::string dump(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

std::string to_json(const Result& result) { return dump(encode(result)); }

std::string to_json(const Check& check) { return dump(encode(check)); }
std::string to_json(const Robustness& robustness) { return dump(encode(robustness)); }
std::string to_json(const std::vector<CatalogueEntry>& entries) { return dump({{"scenarios", encode(entries)}}); }

std::string to_json(const std::vector<Device>& devices) { return dump({{"devices", encode(devices)}}); }

std::string to_json(const Verification& verification) { return dump(encode(verification)); }
std::string to_json(const ShardNumber& share) { return dump({{"share", encode(share)}}); }

std::string to_json(const Batch& batch) {
  Json json = encode(batch);
  json.erase("identity");
  for (Json& row : json["rows"]) {
    Json result = std::move(row["result"]);
    row.erase("result");
    if (row["error"].get_ref<const std::string&>().empty()) row.erase("error");
    if (result.is_null()) continue;
    for (const char* key : {"samples", "seed", "precision", "warnings", "inputs", "outputs"})
      row[key] = std::move(result[key]);
  }
  return dump(json);
}

template <class Record>
std::string to_compact_json(const Record& record) {
  return dump(encode(record), -1);
}

template <class Record>
Record from_json(const std::string& text) {
  constexpr int kDeepest = 16;
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= kDeepest; };
  try {
    Record record;
    decode(Json::parse(text, shallow), record);
    return record;
  } catch (const Json::exception&) {
    throw InputError("its summary is damaged", "run the scenario again");
  }
}

template std::string to_compact_json(const Result&);
template Result from_json(const std::string&);
template std::string to_compact_json(const Batch&);
template Batch from_json(const std::string&);
template std::string to_compact_json(const Shard&);
template Shard from_json(const std::string&);

}  // namespace giveortake
