#include "scenarios/model/dependence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.hpp"

namespace giveortake {
namespace {

struct Link {
  std::size_t a;
  std::size_t b;
  const Correlation* correlation;
};

class Finder {
 public:
  explicit Finder(Model& model) : model_(model), leader_(model.inputs.size()) {
    std::iota(leader_.begin(), leader_.end(), 0);
    for (std::size_t i = 0; i < model.inputs.size(); ++i) {
      numbers_[model.inputs[i].name()] = i;
      join(i, numbers_.try_emplace(model.inputs[i].drawn_as(), i).first->second);
    }
  }

  void run() {
    for (const Correlation& correlation : model_.scenario.correlations) link(correlation);
    std::optional<std::size_t> drawn;
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      if (model_.inputs[i].column) join(i, drawn.emplace(drawn.value_or(i)));
    }
    std::vector<bool> uncertain;
    for (const Input& input : model_.inputs) uncertain.push_back(input.is_uncertain());
    std::vector<Member> all = model_.members_of(uncertain);
    std::ranges::sort(all, {}, &Member::name);
    std::map<std::size_t, std::vector<Member>> blocks;
    for (Member& member : all) blocks[leader(member.inputs[0])].push_back(std::move(member));
    for (auto& [first, members] : blocks) add_source(std::move(members));
    std::ranges::sort(model_.sources, {}, &Source::name);
    for (const Group& group : model_.scenario.groups) add_group(group);
  }

 private:
  std::size_t leader(std::size_t input) {
    while (leader_[input] != input) input = leader_[input] = leader_[leader_[input]];
    return input;
  }

  void join(std::size_t a, std::size_t b) { leader_[leader(a)] = leader(b); }

  void require_known(const std::string& name, const std::string& subject, const Place& place) const {
    if (numbers_.contains(name) || model_.scenario.find(name) != nullptr) return;
    throw InputError(subject + ": there is no input " + quoted_text(name),
                     suggestion(name, model_.scenario.names()), place);
  }

  void link(const Correlation& correlation) {
    const std::string subject = fmt::format("the correlation of {} and {}", quoted_text(correlation.between[0]),
                                            quoted_text(correlation.between[1]));
    for (const std::string& name : correlation.between) {
      require_known(name, subject, correlation.place);
      if (!numbers_.contains(name) || model_.inputs[numbers_[name]].constant) {
        throw InputError(
            fmt::format("{}: '{}' is {}", subject, name, numbers_.contains(name) ? "a constant" : "an output"),
            "only uncertain inputs can be correlated", correlation.place);
      }
    }
    const Link link{numbers_[correlation.between[0]], numbers_[correlation.between[1]], &correlation};
    if (model_.inputs[link.a].column || model_.inputs[link.b].column) {
      model_.warnings.push_back(subject + " is not applied, since the draws replace it");
    } else if (correlation.rank != 0 && model_.inputs[link.a].distribution && model_.inputs[link.b].distribution) {
      links_.push_back(link);
      join(link.a, link.b);
    }
  }

  [[nodiscard]] std::optional<Copula> copula(const std::vector<Member>& members,
                                             const std::vector<std::string>& names) {
    const auto inside = [&](const Link& link) { return leader(link.a) == leader(members[0].inputs[0]); };
    const auto first = std::ranges::find_if(links_, inside);
    if (first == links_.end()) return std::nullopt;
    return blaming(first->correlation->place, "", [&] {
      if (members.size() > limits::kCorrelatedInputs) {
        throw InputError(fmt::format("correlations join {} inputs, above the limit of {}", members.size(),
                                     limits::kCorrelatedInputs),
                         "drop the weakest");
      }
      Copula::Matrix ranks(members.size(), std::vector<double>(members.size()));
      for (std::size_t i = 0; i < members.size(); ++i) ranks[i][i] = 1;
      const auto row = [&](std::size_t input) {
        return std::ranges::lower_bound(names, model_.inputs[input].drawn_as()) - names.begin();
      };
      for (const Link& link : links_) {
        if (!inside(link)) continue;
        double& rank = ranks[row(link.a)][row(link.b)];
        if (rank != 0 && rank != link.correlation->rank) {
          throw InputError(fmt::format("with inputs shared, '{}' and '{}' get two different correlations",
                                       names[row(link.a)], names[row(link.b)]),
                           "share fewer inputs, or make the parts agree", link.correlation->place);
        }
        rank = ranks[row(link.b)][row(link.a)] = link.correlation->rank;
      }
      return Copula(ranks, names);
    });
  }

  void add_source(std::vector<Member> members) {
    Source source{.members = std::move(members)};
    std::vector<std::string> names;
    for (const Member& member : source.members) {
      source.inputs.insert(source.inputs.end(), member.inputs.begin(), member.inputs.end());
      names.push_back(member.name);
      source.name += (source.name.empty() ? "" : "+") + names.back();
    }
    source.copula = copula(source.members, names);
    if (std::ranges::none_of(source.inputs, [&](std::size_t member) { return model_.inputs[member].used; })) return;
    for (const std::size_t member : source.inputs) model_.inputs[member].used = true;
    model_.sources.push_back(std::move(source));
  }

  void add_group(const Group& group) {
    const std::string subject = "group " + quoted_text(group.name);
    if (model_.scenario.find(group.name) != nullptr)
      throw InputError(subject + " has the name of an input or output", "rename the group", group.place);
    std::set<std::string> members;
    for (const std::string& name : group.members) {
      require_known(name, subject, group.place);
      if (numbers_.contains(name)) {
        members.insert(model_.inputs[numbers_[name]].drawn_as());
      } else {
        model_.warnings.push_back(fmt::format("{} leaves out '{}', which is an output", subject, name));
      }
    }
    SourceGroup found{group.name};
    for (std::size_t s = 0; s < model_.sources.size(); ++s) {
      const Source& source = model_.sources[s];
      const auto inside = std::ranges::count_if(
          source.members, [&](const Member& member) { return members.contains(member.name); });
      if (inside == 0) continue;
      found.sources.push_back(s);
      if (inside < std::ssize(source.members)) {
        model_.warnings.push_back(fmt::format(
            "{} takes in all of {}, since Sobol indices cannot part dependent inputs", subject, source.name));
      }
    }
    model_.groups.push_back(std::move(found));
  }

  Model& model_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::size_t> leader_;
  std::vector<Link> links_;
};

}  // namespace

void find_sources(Model& model) { Finder(model).run(); }

}  // namespace giveortake
