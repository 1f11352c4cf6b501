// The commands that run one scenario.

#include "host/batch/shards.hpp"
#include "host/claims/check.hpp"
#include "host/claims/compare.hpp"
#include "host/claims/robustness.hpp"
#include "host/cli/console.hpp"
#include "host/cli/server.hpp"
#include "host/results/json.hpp"
#include "host/terminal/findings.hpp"
#include "scenarios/toml.hpp"

namespace giveortake::cli {
namespace {

template <class Judge, class Render>
Status deliver_finding(const Arguments& arguments, Judge judge, Render render) {
  const Prepared prepared = prepare(request_from(arguments));
  const auto found = watched(
      [&](Engine& engine, const Observer& observer) { return judge(prepared, arguments.claim, engine, observer); });
  print(arguments.json ? to_json(found) + "\n" : render(found, form_of(arguments)));
  print_warnings(found.warnings);
  return kDone;
}

}  // namespace

Status run_command(const Arguments& arguments) {
  const std::optional<Share> share = arguments.shard ? std::optional(read_share(*arguments.shard)) : std::nullopt;
  const Prepared prepared = prepare(request_from(arguments));
  const Delivery delivery(arguments, prepared.model.scenario.files_read);
  return delivery.deliver(watched([&](Engine& engine, const Observer& observer) {
    return share ? Stored(run_shard(prepared, *share, engine, observer)) : Stored(run(prepared, engine, observer));
  }));
}

Status compare_command(const Arguments& arguments) {
  const PreparedComparison both =
      prepare_comparison(request_from(arguments), Resolver().scenario(arguments.second), arguments.shared);
  const Delivery delivery(arguments, both.prepared.model.scenario.files_read);
  return delivery.deliver(
      watched([&](Engine& engine, const Observer& observer) { return compare(both, engine, observer); }));
}

Status check_command(const Arguments& arguments) { return deliver_finding(arguments, check, render_check); }

Status robustness_command(const Arguments& arguments) {
  return deliver_finding(arguments, robustness, render_robustness);
}

Status serve_command(const Arguments& arguments) {
  std::optional<Document> own;
  if (!arguments.subject.empty())
    own = {arguments.subject, write_toml(prepare(request_from(arguments)).model.scenario)};
  Workshop workshop(own, settings_from(arguments));
  serve(workshop, arguments.port,
        [](const std::string& address) { print("The workshop is at " + address + " (Ctrl-C stops it)\n"); });
  return kDone;
}

}  // namespace giveortake::cli
