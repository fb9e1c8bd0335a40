#include "server/documents/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <unordered_map>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/documents/field_paths.hpp"

namespace camrail {
namespace {

using google::protobuf::RepeatedPtrField;

void apply_by_index(const v1::PointEdit& edit, RepeatedPtrField<v1::Point>& points, EntryIds& ids) {
  if (edit.edit_case() == v1::PointEdit::EDIT_NOT_SET)
    throw InvalidInput("", "needs insert, replace or remove");
  if (edit.index() >= static_cast<std::size_t>(points.size()) + (edit.has_insert() ? 1 : 0)) {
    throw InvalidInput("index", fmt::format("is {}, but the rail has {} points, counted from 0", edit.index(),
                                            points.size()));
  }
  const auto index = static_cast<int>(edit.index());
  if (edit.has_insert()) {
    *points.Add() = edit.insert();
    std::rotate(points.pointer_begin() + index, points.pointer_end() - 1, points.pointer_end());
    ids.insert(ids.begin() + index, 0);
  } else if (edit.has_replace()) {
    points[index] = edit.replace();
  } else {
    points.DeleteSubrange(index, 1);
    ids.erase(ids.begin() + index);
  }
}

/// Amends a rail and its points, or a sequence and its shots. Each amendment takes constant time.
template <typename Whole, typename Entry>
class Amender {
 public:
  Amender(Whole& whole, RepeatedPtrField<Entry>& entries, const EntryIds& ids) : whole_(whole) {
    constexpr std::size_t kBytesPerEntry = sizeof(Entry) + 100;
    checkpoint(ids.size() * kBytesPerEntry);
    for (int i = 0; i < entries.size(); ++i)
      by_id_.emplace(ids[i], list_.emplace(list_.end(), ids[i], std::move(entries[i])));
    entries.Clear();
  }

  void amend(const v1::Amendment& amendment, int index) {
    place_ = fmt::format("amendments[{}]", index);
    checkpoint(2 * amendment.to().SpaceUsedLong());
    if (amendment.has_from() && amendment.has_to()) {
      amendment.id() == 0 ? set(amendment, whole_) : set(amendment, find(amendment.id())->second);
    } else if (amendment.id() == 0 || amendment.has_from() == amendment.has_to()) {
      throw InvalidInput("", "needs from and to, or an id and one of them");
    } else if (amendment.has_to()) {
      insert(amendment);
    } else {
      remove(amendment);
    }
  }

  void finish(RepeatedPtrField<Entry>& entries, EntryIds& ids) && {
    ids.clear();
    for (auto& [id, entry] : list_) {
      ids.push_back(id);
      entries.Add(std::move(entry));
    }
  }

 private:
  using List = std::list<std::pair<std::uint64_t, Entry>>;

  template <typename Message>
  static const Message& held(const v1::Values& values, const char* field) {
    const std::string kind = Message::descriptor()->name();
    const auto* own = v1::Values::descriptor()->FindFieldByNumber(values.of_case());
    if (own == nullptr || own->message_type() != Message::descriptor())
      throw InvalidInput(field, fmt::format("must hold a {}", kind));
    return static_cast<const Message&>(v1::Values::GetReflection()->GetMessage(values, own));
  }

  [[noreturn]] void conflict(const std::string& field, std::string_view cause) const {
    throw ApiError(reason::kEditConflict, fmt::format("{}: {}; nothing was changed", place_, cause),
                   field.empty() ? place_ : place_ + "." + field);
  }

  typename List::iterator find(std::uint64_t id) const {
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) conflict("id", fmt::format("the entry {} is no longer there", id));
    return found->second;
  }

  template <typename Message>
  void set(const v1::Amendment& amendment, Message& now) const {
    constexpr std::size_t kMostFields = 100;
    check_count(amendment.fields_size(), kMostFields, "fields");
    const auto& from = held<Message>(amendment.from(), "from");
    const auto& to = held<Message>(amendment.to(), "to");
    std::vector<FieldPath> paths;
    for (const std::string& text : amendment.fields()) {
      const FieldPath& path = paths.emplace_back(*Message::descriptor(), text);
      if (!path.same_in(now, from) && !path.same_in(now, to))
        conflict("from." + text, fmt::format("someone else has changed {}", text));
    }
    for (const FieldPath& path : paths) path.copy(to, now);
  }

  void insert(const v1::Amendment& amendment) {
    if (by_id_.contains(amendment.id()))
      conflict("id", fmt::format("the entry {} is there already", amendment.id()));
    auto next = list_.begin();
    if (const auto after = by_id_.find(amendment.after()); after != by_id_.end()) {
      next = std::next(after->second);
    } else if (amendment.after() != 0) {
      next = amendment.before() == 0 ? list_.end() : find(amendment.before());
    }
    by_id_.emplace(amendment.id(), list_.emplace(next, amendment.id(), held<Entry>(amendment.to(), "to")));
  }

  void remove(const v1::Amendment& amendment) {
    const auto entry = find(amendment.id());
    if (!same_values(entry->second, held<Entry>(amendment.from(), "from")))
      conflict("from", "someone else has changed what was to be removed");
    list_.erase(entry);
    by_id_.erase(amendment.id());
  }

  Whole& whole_;
  List list_;
  std::unordered_map<std::uint64_t, typename List::iterator> by_id_;
  std::string place_;
};

template <typename Whole, typename Entry>
void amend_all(const v1::EditRailRequest& request, Whole& whole, RepeatedPtrField<Entry>& entries,
               EntryIds& ids) {
  if (!request.edits().empty()) throw InvalidInput("edits", "are for a rail, and cannot go with amendments");
  if (request.amendments().empty()) throw InvalidInput("amendments", "is empty");
  Amender amender(whole, entries, ids);
  for (int i = 0; i < request.amendments_size(); ++i)
    within("amendments", i, [&] { amender.amend(request.amendments(i), i); });
  std::move(amender).finish(entries, ids);
}

}  // namespace

void apply_edits(const v1::EditRailRequest& request, v1::Rail& rail, EntryIds& ids) {
  constexpr std::size_t kMostEdits = 1000;
  if (!request.amendments().empty()) return amend_all(request, rail, *rail.mutable_points(), ids);
  check_count(request.edits_size(), kMostEdits, "edits");
  for (int i = 0; i < request.edits_size(); ++i)
    within("edits", i, [&] { apply_by_index(request.edits(i), *rail.mutable_points(), ids); });
}

void apply_edits(const v1::EditRailRequest& request, v1::Sequence& sequence, EntryIds& ids) {
  amend_all(request, sequence, *sequence.mutable_shots(), ids);
}

}  // namespace camrail
