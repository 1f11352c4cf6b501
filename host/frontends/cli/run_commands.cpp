// The commands that run one scenario.

#include "host/analyses/check.hpp"
#include "host/analyses/compare.hpp"
#include "host/analyses/robustness.hpp"
#include "host/frontends/cli/console.hpp"
#include "host/frontends/cli/server.hpp"
#include "host/results/json.hpp"
#include "host/storage/shards.hpp"
#include "host/views/text/findings.hpp"
#include "scenarios/layers/toml.hpp"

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
  const std::optional<ShardNumber> share =
      arguments.shard ? std::optional(read_shard_number(*arguments.shard)) : std::nullopt;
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
