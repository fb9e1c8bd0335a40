#include "server/api/edit_requests.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/names.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/point_edits.hpp"

namespace camrail {
namespace {

using Request = v1::ClientMessage;

constexpr std::size_t kRevisionsPerPage = 1000;
constexpr std::size_t kLongestLabel = 128;

template <typename Edit>
Editor::Expected expected_revision(const Edit& edit) {
  return edit.has_expected_revision() ? std::optional(edit.expected_revision()) : std::nullopt;
}

v1::Revision to_message(const RevisionRecord& record) {
  v1::Revision revision;
  revision.set_revision(record.revision);
  revision.set_stored_unix_ms(record.stored_unix_ms);
  revision.set_label(record.label);
  revision.set_pinned(record.pinned);
  revision.set_size_bytes(record.size_bytes);
  return revision;
}

void describe_revert(const DocumentPtr& item, v1::ServerMessage& out) {
  *out.mutable_revert() = to_change(item->name(), item);
}

}  // namespace

bool EditRequests::take(Request& request, const Reply& reply) {
  switch (request.request_case()) {
    case Request::kPutRail: {
      v1::PutRailRequest& put = *request.mutable_put_rail();
      if (!put.has_rail()) throw InvalidInput("rail", "is missing");
      put_rail(bake(std::move(*put.mutable_rail()), limits_), expected_revision(put), reply,
               [](const DocumentPtr& item, v1::ServerMessage& out) {
                 *out.mutable_put_rail()->mutable_info() = item->rail->info;
               });
      return true;
    }
    case Request::kEditRail:
      edit_rail(request.edit_rail(), reply);
      return true;
    case Request::kRevert:
      revert(request.revert(), reply);
      return true;
    case Request::kDeleteRail:
    case Request::kPutSequence:
    case Request::kDeleteSequence:
    case Request::kCreatePlayback:
    case Request::kDeletePlayback:
    case Request::kListRevisions:
    case Request::kLabelRevision:
      answer_on(store_thread_, reply,
                [this, request = std::move(request), peer = reply.peer()](v1::ServerMessage& out) {
                  commit(request, *peer, out);
                });
      return true;
    default:
      return false;
  }
}

void EditRequests::put_rail(BakedRail rail, Editor::Expected expected, const Reply& reply,
                            Describe describe) {
  std::string body = rail.source().SerializeAsString();
  answer_on(
      store_thread_, reply,
      [this, rail = std::make_shared<BakedRail>(std::move(rail)), body = std::move(body), expected, describe](
          v1::ServerMessage& out) { describe(editor_.put_rail(std::move(*rail), body, expected), out); });
}

void EditRequests::edit_rail(const v1::EditRailRequest& request, const Reply& reply) {
  if (!request.has_expected_revision()) {
    throw InvalidInput("expected_revision", "is missing; an index means nothing without it");
  }
  const DocumentPtr latest = revisions_.require(request.name(), 0, DocumentKind::kRail);
  check_expected(request.name(), latest, request.expected_revision());
  v1::Rail rail = latest->rail->source();
  apply_edits(request, rail);
  put_rail(bake(std::move(rail), limits_), request.expected_revision(), reply,
           [](const DocumentPtr& item, v1::ServerMessage& out) {
             *out.mutable_edit_rail()->mutable_info() = item->rail->info;
           });
}

void EditRequests::revert(const v1::RevertRequest& request, const Reply& reply) {
  const DocumentPtr kept =
      revisions_.require(request.name(), require_kept(request.name(), request.revision()).revision);
  if (kept->rail) return put_rail(*kept->rail, expected_revision(request), reply, describe_revert);
  answer_on(store_thread_, reply,
            [this, kept, expected = expected_revision(request)](v1::ServerMessage& out) {
              describe_revert(editor_.put_sequence(*kept->sequence, expected), out);
            });
}

void EditRequests::commit(const Request& request, const Peer& peer, v1::ServerMessage& answer) {
  if (request.has_delete_rail()) {
    editor_.remove(DocumentKind::kRail, request.delete_rail().name(),
                   expected_revision(request.delete_rail()));
    answer.mutable_delete_rail();
  } else if (request.has_put_sequence()) {
    const v1::PutSequenceRequest& put = request.put_sequence();
    const DocumentPtr item = editor_.put_sequence(put.sequence(), expected_revision(put));
    *answer.mutable_put_sequence()->mutable_info() = describe(*item->sequence, *item->source);
  } else if (request.has_delete_sequence()) {
    const v1::DeleteSequenceRequest& removal = request.delete_sequence();
    editor_.remove(DocumentKind::kSequence, removal.name(), expected_revision(removal));
    answer.mutable_delete_sequence();
  } else if (request.has_create_playback()) {
    *answer.mutable_create_playback() = editor_.create_playback(request.create_playback());
  } else if (request.has_delete_playback()) {
    editor_.remove_playback(peer, request.delete_playback().playback());
    answer.mutable_delete_playback();
  } else if (request.has_list_revisions()) {
    *answer.mutable_list_revisions() = list_revisions(request.list_revisions());
  } else {
    *answer.mutable_label_revision() = label(request.label_revision());
  }
}

v1::ListRevisionsResponse EditRequests::list_revisions(const v1::ListRevisionsRequest& request) const {
  require_kept(request.name(), 0);
  const std::uint64_t newest = PageToken::parse(request.page_token(), 0).revision;
  std::vector<RevisionRecord> records = store_.history(request.name(), newest, kRevisionsPerPage + 1);
  v1::ListRevisionsResponse page;
  if (records.size() > kRevisionsPerPage) {
    page.set_next_page_token(PageToken{records.back().revision, 0}.text());
    records.pop_back();
  }
  for (const RevisionRecord& record : records) *page.add_revisions() = to_message(record);
  page.set_deleted(!revisions_.catalog().find(request.name()));
  return page;
}

v1::Revision EditRequests::label(const v1::LabelRevisionRequest& request) {
  check_length(request.label(), kLongestLabel, "label");
  RevisionRecord record = require_kept(request.name(), request.revision());
  store_.label(request.name(), record.revision, request.label());
  record.label = request.label();
  return to_message(record);
}

/// `revision` 0 is the newest.
RevisionRecord EditRequests::require_kept(const std::string& name, std::uint64_t revision) const {
  const std::vector<RevisionRecord> found = store_.history(name, revision, 1);
  if (!found.empty() && (revision == 0 || found[0].revision == revision)) return found[0];
  if (revision == 0) {
    throw ApiError(reason::kRailNotFound,
                   fmt::format("no revision of a rail or sequence named {} is kept", in_quotes(name)));
  }
  throw ApiError(reason::kRevisionNotFound,
                 fmt::format("revision {} of {} is not kept", revision, in_quotes(name)), "revision");
}

}  // namespace camrail
