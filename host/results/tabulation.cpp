#include "host/results/tabulation.hpp"

#include <limits>

#include "base/encoding.hpp"
#include "base/invariant.hpp"

namespace giveortake {
namespace {

using Kind = Schema::Kind;

/// One for each of the map's own dimensions.
Texts labels_in(const ArrayPlan& map, const std::string& key) {
  if (!map.is_matrix()) return {key};
  NamePair pair;
  read_key(key, pair);
  return {pair.first, pair.second};
}

void add_arrays(const ArrayPlan& plan, std::vector<Variable>& arrays) {
  for (const std::string& dimension : plan.own_dimensions) {
    if (plan.schema->has_keys() && std::ranges::count(arrays, dimension, &Variable::name) == 0)
      arrays.push_back(plan.coordinate(dimension));
  }
  if (plan.has_array()) arrays.push_back(plan.array);
  for (const ArrayPlan& child : plan.children) add_arrays(child, arrays);
}

class Reader {
 public:
  explicit Reader(const Dataset& dataset) : dataset_(dataset) {}

  /// `cell` counts along the dimensions of the collections around it.
  void read(const ArrayPlan& plan, std::size_t cell, Ref into) {
    const Kind kind = plan.schema->kind;
    if (kind == Kind::kRecord) {
      for (const ArrayPlan& child : plan.children) {
        if (!child.field->is(field_traits::kDerived))
          child.field->visit(into.data, [&](Ref member) { read(child, cell, member); });
      }
      return;
    }
    if (kind == Kind::kRows) {
      const std::size_t* rows = dataset_.dimensions.find(plan.own_dimensions[0]);
      for (std::size_t row = 0; rows != nullptr && row < *rows; ++row) append(plan, {}, row, into);
      return;
    }
    const Array* values = values_of(plan);
    if (values == nullptr) return;
    if (kind == Kind::kReal) into.as<double>() = std::get<Reals>(*values).at(cell);
    if (kind == Kind::kInteger) into.as<std::uint64_t>() = std::get<Integers>(*values).at(cell);
    if (kind == Kind::kFlag) into.as<bool>() = std::get<Integers>(*values).at(cell) != 0;
    if (kind == Kind::kText) into.as<std::string>() = std::get<Texts>(*values).at(cell);
    if (plan.schema->item != nullptr) read_items(plan, std::get<Integers>(*values), cell, into);
  }

 private:
  const Array* values_of(const ArrayPlan& plan) {
    const auto [entry, is_new] = found_.try_emplace(plan.number);
    if (is_new) entry->second = dataset_.find(plan.array.name);
    return entry->second == nullptr ? nullptr : &entry->second->values;
  }

  void append(const ArrayPlan& plan, const std::string& key, std::size_t cell, Ref into) {
    plan.schema->append(into.data, key, [&](Ref item) { read(plan.children[0], cell, item); });
  }

  void read_items(const ArrayPlan& plan, const Integers& present, std::size_t cell, Ref into) {
    const Texts& dimensions = plan.own_dimensions;
    std::size_t room = 1;
    for (const std::string& dimension : dimensions) {
      if (dataset_.dimensions.find(dimension) == nullptr) return;  // so no array lies along it
      room *= dataset_.dimensions[dimension];
    }
    plan.schema->clear(into.data);
    if (!plan.schema->has_keys()) {
      if (present.at(cell) > room) throw std::out_of_range("a list is longer than its dimension");
      for (std::size_t i = 0; i < present[cell]; ++i) append(plan, {}, cell * room + i, into);
      return;
    }
    std::map<std::uint64_t, std::size_t> positions;  // by place in the map
    for (std::size_t i = 0; i < room; ++i) {
      if (present.at(cell * room + i) > 0) positions[present[cell * room + i]] = i;
    }
    const std::size_t side = dataset_.dimensions[dimensions.back()];
    for (const auto& [place, i] : positions) {
      const std::string last = dataset_.label(dimensions.back(), i % side);
      append(plan, plan.is_matrix() ? key_text({dataset_.label(dimensions[0], i / side), last}) : last,
             cell * room + i, into);
    }
  }

  const Dataset& dataset_;
  std::map<std::size_t, const Variable*> found_;
};

}  // namespace

class Tabulation::Filler {
 public:
  Filler(const Tabulation& whole, std::size_t first_row, std::size_t rows)
      : whole_(whole), first_row_(first_row), rows_(rows) {
    allocate(whole.plan_);
    fill(whole.plan_, 0, whole.record_);
  }

  Dataset dataset;

 private:
  /// A matrix's two dimensions share their labels.
  [[nodiscard]] const Axis& axis_of(const ArrayPlan& plan) const {
    static const Axis kEmpty;
    const auto found = whole_.axes_.find(plan.own_dimensions[0]);
    return found == whole_.axes_.end() ? kEmpty : found->second;
  }

  void add_dimension(const ArrayPlan& plan, const std::string& name) {
    if (dataset.dimensions.find(name) != nullptr) return;
    dataset.dimensions.emplace_back(name, plan.schema->kind == Kind::kRows ? rows_ : axis_of(plan).size);
    if (!plan.schema->has_keys()) return;
    Variable& coordinate = dataset.variables.emplace_back(plan.coordinate(name));
    for (const std::string& label : axis_of(plan).labels) {
      if (auto* levels = std::get_if<Reals>(&coordinate.values)) read_key(label, levels->emplace_back());
      if (auto* names = std::get_if<Texts>(&coordinate.values)) names->push_back(well_formed(label));
    }
  }

  void allocate(const ArrayPlan& plan) {
    if (plan.schema->item != nullptr && !plan.field->is(field_traits::kAlways) &&
        !whole_.used_.contains(plan.number))
      return;
    for (const std::string& dimension : plan.own_dimensions) add_dimension(plan, dimension);
    if (plan.has_array()) {
      invariant(dataset.find(plan.array.name) == nullptr, "no two arrays have one name");
      std::size_t cells = 1;
      for (const std::size_t size : dataset.shape_of(plan.array)) cells *= size;
      positions_[plan.number] = dataset.variables.size();
      Array& values = dataset.variables.emplace_back(plan.array).values;
      if (auto* reals = std::get_if<Reals>(&values)) reals->assign(cells, std::numeric_limits<double>::quiet_NaN());
      std::visit([&](auto& list) { list.resize(cells); }, values);
    }
    for (const ArrayPlan& child : plan.children) allocate(child);
  }

  template <class Values>
  auto& at(const ArrayPlan& plan, std::size_t cell) {
    return std::get<Values>(dataset.variables[positions_.at(plan.number)].values).at(cell);
  }

  void fill(const ArrayPlan& plan, std::size_t cell, Ref value) {
    const Kind kind = plan.schema->kind;
    if (kind == Kind::kReal) at<Reals>(plan, cell) = value.as<double>();
    if (kind == Kind::kInteger) at<Integers>(plan, cell) = value.as<std::uint64_t>();
    if (kind == Kind::kFlag) at<Integers>(plan, cell) = value.as<bool>() ? 1 : 0;
    if (kind == Kind::kText) at<Texts>(plan, cell) = well_formed(value.as<std::string>());
    if (kind == Kind::kRecord) {
      for (const ArrayPlan& child : plan.children)
        child.field->visit(value.data, [&](Ref member) { fill(child, cell, member); });
    } else if (kind == Kind::kRows) {
      for (std::size_t row = 0; row < rows_; ++row)
        plan.schema->visit(value.data, first_row_ + row,
                           [&](const std::string&, Ref item) { fill(plan.children[0], row, item); });
    } else if (plan.schema->item != nullptr) {
      fill_items(plan, cell, value);
    }
  }

  void fill_items(const ArrayPlan& plan, std::size_t cell, Ref collection) {
    const std::size_t side = plan.own_dimensions.empty() ? 1 : axis_of(plan).size;
    std::size_t count = 0;
    for_each_item(collection, [&](const std::string& key, Ref item) {
      ++count;
      if (!plan.schema->has_keys()) {
        at<Integers>(plan, cell) = count;
        return fill(plan.children[0], cell * side + count - 1, item);
      }
      Texts labels = labels_in(plan, key);
      const auto inner_cell = [&] {
        std::size_t inner = cell;
        for (const std::string& label : labels) inner = inner * side + axis_of(plan).positions.at(label);
        return inner;
      };
      at<Integers>(plan, inner_cell()) = count;
      fill(plan.children[0], inner_cell(), item);
      std::ranges::reverse(labels);
      if (plan.is_matrix()) fill(plan.children[0], inner_cell(), item);
    });
  }

  const Tabulation& whole_;
  std::size_t first_row_;
  std::size_t rows_;
  std::map<std::size_t, std::size_t> positions_;  // of each plan's array among the variables
};

Tabulation::Tabulation(Ref record)
    : record_(record), plan_(ArrayPlan::of(*record.schema)), row_dimension_(row_dimension_of(*record.schema)) {
  survey(plan_, record);
  if (!row_dimension_.empty()) rows_ = axes_[row_dimension_].size;
}

void Tabulation::survey(const ArrayPlan& plan, Ref value) {
  if (plan.schema->kind == Kind::kRecord) {
    for (const ArrayPlan& child : plan.children) {
      if (!child.children.empty()) child.field->visit(value.data, [&](Ref member) { survey(child, member); });
    }
  }
  const std::size_t size = plan.schema->item != nullptr ? plan.schema->size(value.data) : 0;
  if (size == 0) return;
  used_.insert(plan.number);
  Axis* axis = plan.own_dimensions.empty() ? nullptr : &axes_[plan.own_dimensions[0]];
  for_each_item(value, [&](const std::string& key, Ref item) {
    for (const std::string& label : plan.schema->has_keys() ? labels_in(plan, key) : Texts()) {
      if (axis->positions.try_emplace(label, axis->labels.size()).second) axis->labels.push_back(label);
    }
    survey(plan.children[0], item);
  });
  if (axis != nullptr) axis->size = std::max({axis->size, axis->labels.size(), plan.is_matrix() ? 0 : size});
}

Dataset Tabulation::part(std::size_t first_row, std::size_t rows) const {
  return Filler(*this, first_row, rows).dataset;
}

std::vector<Variable> declared_arrays(const Schema& record) {
  std::vector<Variable> arrays;
  add_arrays(ArrayPlan::of(record), arrays);
  return arrays;
}

std::string row_dimension_of(const Schema& record) {
  const auto rows =
      std::ranges::find(record.fields, Kind::kRows, [](const Field& field) { return field.schema->kind; });
  return rows == record.fields.end() ? "" : rows->dimensions.first;
}

void read_arrays(const Dataset& dataset, Ref record) {
  Reader(dataset).read(ArrayPlan::of(*record.schema), 0, record);
}

}  // namespace giveortake
