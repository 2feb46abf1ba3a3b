#include "pack.hpp"

#include "charpipe/base/parallel.hpp"

namespace charpipe::validation {
namespace {

class PackCheck {
 public:
  PackCheck(const std::vector<PackEntry>& entries, const Catalog& catalog) : entries_(entries), catalog_(catalog) {
    for (const PackEntry& entry : entries) {
      firsts_.try_emplace(entry.member->manifest.id, &entry);
      members_.try_emplace(entry.member->manifest.id, entry.member);
    }
  }

  void run() {
    add_installed();
    for (const PackEntry& entry : entries_) {
      for (const modfile::Dependency& dependency : entry.member->manifest.dependencies) {
        if (dependency.id != "core" && dependency.id != entry.member->manifest.id) check_dependency(entry, dependency);
      }
      check_references(*entry.member, members_, catalog_, *entry.diagnostics);
    }
    for (const PackEntry* entry : load_order()) {
      if (entry->member->loads) check_clashes(*entry);
    }
  }

 private:
  /// Those of the game's Mods folder that are not being checked. They count as having loaded first.
  void add_installed() {
    Strings folders = catalog_.mods_folder.empty() ? Strings() : list_names(catalog_.mods_folder);
    std::erase_if(folders, [&](const std::string& id) {
      return members_.contains(id) || !path_exists(join_path(catalog_.mods_folder, id + "/mod.toml"));
    });
    installed_.resize(folders.size());
    parallel_for(size_of(folders), [&](int i) {
      Diagnostics their_own;
      attempt(their_own, [&] {
        installed_[i] = member_of(
            loader::read_contents(modfile::folder_tree(join_path(catalog_.mods_folder, folders[i])), their_own));
      });
    });
    Diagnostics among_them;
    for (const Member& member : installed_) {
      members_.try_emplace(member.manifest.id, &member);
      if (member.loads) check_clashes({&member, &among_them});
    }
  }

  void check_clashes(const PackEntry& entry) {
    check_claims(entry);
    check_keys(entry);
  }

  void check_dependency(const PackEntry& entry, const modfile::Dependency& dependency) {
    const Place place{entry.member->manifest_file, dependency.line, "dependencies"};
    const Member* other = members_.contains(dependency.id) ? members_.at(dependency.id) : nullptr;
    Diagnostics& diagnostics = *entry.diagnostics;
    if (other == nullptr && !entry.is_from_a_folder && catalog_.mods_folder.empty())
      return diagnostics.note("pack.dependency"_code, place,
                              fmt::format("it needs {}, which was not checked with it", dependency.id));
    if (other == nullptr) {
      // Spelling is slow among thousands.
      constexpr std::size_t most_spelt = 300;
      Strings ids;
      for (const auto& [id, each] : firsts_) {
        if (firsts_.size() > most_spelt) break;
        if (each != &entry && edit_distance(id, dependency.id) <= 2) ids.push_back(id);
      }
      return diagnostics.error("pack.dependency"_code, place,
                               fmt::format("it needs {}, which is not among these mods", dependency.id),
                               suggest(dependency.id, ids));
    }
    if (modfile::is_version(other->manifest.version) &&
        !modfile::version_in_range(other->manifest.version, dependency.version).value_or(true)) {
      diagnostics.error("pack.version"_code, place,
                        fmt::format("it needs {} {}, and that mod is version {}", dependency.id, dependency.version,
                                    other->manifest.version));
    } else if (!other->loads && other->manifest.id == dependency.id) {
      diagnostics.warning(
          "pack.dependency"_code, place,
          fmt::format("it needs {}, whose script has a fault or could not be run to its end", dependency.id),
          "mend that mod first");
    }
  }

  /// As the game has it: after their dependencies, and otherwise by id. Mods that never get a turn are reported.
  std::vector<const PackEntry*> load_order() const {
    std::map<std::string, std::set<std::string>> waits_for;
    std::map<std::string, Strings> awaited_by;
    std::set<std::string> ready;
    for (const auto& [id, entry] : firsts_) {
      for (const modfile::Dependency& each : entry->member->manifest.dependencies) {
        if (each.id != id && firsts_.contains(each.id) && waits_for[id].insert(each.id).second)
          awaited_by[each.id].push_back(id);
      }
      if (!waits_for.contains(id)) ready.insert(id);
    }
    std::vector<const PackEntry*> order;
    while (!ready.empty()) {
      const std::string id = ready.extract(ready.begin()).value();
      order.push_back(firsts_.at(id));
      for (const std::string& later : awaited_by[id]) {
        if (waits_for[later].erase(id); !waits_for[later].empty()) continue;
        waits_for.erase(later);
        ready.insert(later);
      }
    }
    for (const auto& waiting : waits_for) report_cycle(waiting.first, waits_for);
    return order;
  }

  void report_cycle(const std::string& id, const std::map<std::string, std::set<std::string>>& waits_for) const {
    constexpr std::size_t longest_shown = 8;
    Strings chain{id};
    while (chain.size() < longest_shown && std::ranges::count(chain, chain.back()) == 1)
      chain.push_back(*waits_for.at(chain.back()).begin());
    const Member& member = *firsts_.at(id)->member;
    const int line = std::ranges::find(member.manifest.dependencies, chain[1], &modfile::Dependency::id)->line;
    firsts_.at(id)->diagnostics->error(
        "pack.cycle"_code, {member.manifest_file, line, "dependencies"},
        fmt::format("it can never load, since the dependencies go round: {}{}", join(chain, " needs "),
                    std::ranges::count(chain, chain.back()) == 1 ? ", and so on" : ""));
  }

  void check_claims(const PackEntry& entry) {
    for (const loader::Claim& claim : entry.member->claims) {
      const auto [earlier, is_first] = claims_.try_emplace(claim.what, entry.member, claim.place);
      if (is_first) continue;
      const auto& [owner, place] = earlier->second;
      entry.diagnostics->error(
          "pack.clash"_code, claim.place,
          fmt::format("{} is set by {} too ({}:{})", claim.what, owner->manifest.id, place.file, place.line));
    }
  }

  /// Within one mod, check_moves has said it.
  void check_keys(const PackEntry& entry) {
    for (const Trigger& own : entry.member->triggers) {
      const auto same = triggers_.find({own.keys, own.circumstances});
      const auto tied = priorities_.find({own.keys, own.priority, !own.circumstances.empty()});
      const Trigger* other = same != triggers_.end()     ? same->second
                             : tied != priorities_.end() ? tied->second
                                                         : nullptr;
      if (other == nullptr) continue;
      entry.diagnostics->warning(
          "move.control-clash"_code,
          {own.place.file, own.place.line, "move " + own.move.substr(own.move.find('/') + 1)},
          fmt::format("{} also starts {} for the same fighter; {}", own.keys, other->move,
                      other->priority == own.priority ? "their priorities tie"
                                                      : "the one with the lower priority never plays"));
    }
    for (const Trigger& own : entry.member->triggers) {
      triggers_.try_emplace({own.keys, own.circumstances}, &own);
      priorities_.try_emplace({own.keys, own.priority, own.circumstances.empty()}, &own);
    }
  }

  const std::vector<PackEntry>& entries_;
  const Catalog& catalog_;
  /// A later one with the same id is a packaged copy, or has been faulted for that.
  std::map<std::string, const PackEntry*> firsts_;
  std::map<std::string, const Member*> members_;
  std::vector<Member> installed_;
  std::map<std::string, std::pair<const Member*, Place>> claims_;
  std::map<std::pair<std::string, std::string>, const Trigger*> triggers_;
  /// By keys, priority and whether it is everybody's: such a move ties with any other on its keys.
  std::map<std::tuple<std::string, int, bool>, const Trigger*> priorities_;
};

}  // namespace

void check_pack(const std::vector<PackEntry>& entries, const Catalog& catalog) { PackCheck(entries, catalog).run(); }

}  // namespace charpipe::validation
