// The commands for work that outlasts one process.

#include "host/analyses/batch/batch.hpp"
#include "host/frontends/cli/console.hpp"
#include "host/results/json.hpp"
#include "host/storage/shards.hpp"
#include "host/storage/verify.hpp"
#include "host/views/text/batch_tables.hpp"

namespace giveortake::cli {

Status batch_command(const Arguments& arguments) {
  const std::optional<ShardNumber> share =
      arguments.shard ? std::optional(read_shard_number(*arguments.shard)) : std::nullopt;
  PreparedBatch prepared = prepare_batch(request_from(arguments), Resolver().table(arguments.table),
                                         {arguments.columns, arguments.carry}, share);
  prepared.table_only = !arguments.output && !arguments.json;
  if (arguments.dry_run) return show(rehearse_batch(prepared), arguments);

  const Delivery delivery(arguments, prepared.files_read);
  const std::optional<std::string>& file = arguments.output ? arguments.output : arguments.csv;
  if (arguments.resume && !file)
    throw InputError("finished rows are kept beside a file, and none is named",
                     "give the same -o or --csv as before", {"--resume"});
  std::optional<Journal> journal;
  if (file) journal.emplace(*file + ".journal", arguments.resume);
  const Status status = delivery.deliver(watched([&](Engine& engine, const Observer& observer) {
    return run_batch(prepared, engine, observer, journal ? &*journal : nullptr);
  }));
  if (journal) journal->discard();
  return status;
}

Status merge_command(const Arguments& arguments) {
  const Delivery delivery(arguments, arguments.shards);
  const Stored whole =
      watched([&](Engine& engine, const Observer& observer) { return merge(arguments.shards, engine, observer); });
  if (arguments.csv && !std::holds_alternative<Batch>(whole))
    throw InputError("these are shards of a run, which has no rows", "leave it out", {"--csv"});
  return delivery.deliver(whole);
}

Status verify_command(const Arguments& arguments) {
  const Verification found = watched([&](Engine& engine, const Observer& observer) {
    return verify(arguments.subject, settings_from(arguments), engine, observer);
  });
  print(arguments.json ? to_json(found) + "\n" : render_verification(found));
  return found.agrees ? kDone : kFailed;
}

}  // namespace giveortake::cli
