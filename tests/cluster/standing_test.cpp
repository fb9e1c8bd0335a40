#include "server/cluster/standing.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace camrail::cluster {
namespace {

constexpr std::int64_t kNowNs = 100'000 * kMs;
constexpr std::int64_t kLongNs = 60'000 * kMs;

Beat beat_of(std::uint64_t run, std::uint64_t term, bool sending, std::int64_t quorum_for_ns = kLongNs) {
  Beat beat;
  beat.set_run(run);
  beat.set_started_ns(static_cast<std::int64_t>(run));
  beat.set_term(term);
  beat.set_leads(term != 0 && quorum_for_ns != 0);
  beat.set_sending(sending);
  beat.set_quorum_for_ns(quorum_for_ns);
  return beat;
}

PeerState heard(Beat beat, std::int64_t ago_ns = 0) {
  beat.set_sent_ns(kNowNs - ago_ns);
  return {.beat = beat, .heard_ns = kNowNs - ago_ns, .linked = true};
}

Standing judged(const Beat& own, const std::vector<PeerState>& peers, std::uint64_t leader_run = 0) {
  return judge_standing({own, true, leader_run}, peers, kNowNs);
}

bool sends(const Standing& standing) { return standing.sends_from_ns && *standing.sends_from_ns <= kNowNs; }

TEST(Standing, AStandbySendsOnceTheSendersBeatIsMissingOrItsLinkHasClosed) {
  const Beat own = beat_of(2, 0, false);
  PeerState leader = heard(beat_of(1, 7, true), 8 * kMs);
  EXPECT_EQ(judged(own, {leader}).sends_from_ns, kNowNs + 17 * kMs);
  leader.linked = false;
  EXPECT_TRUE(sends(judged(own, {leader})));
}

TEST(Standing, AStandbyThatLosesTwoNodesAtOnceSendsOnlyOnceItLeads) {
  const Beat own = beat_of(2, 0, true);
  const PeerState leader = heard(beat_of(1, 7, true), 200 * kMs);
  PeerState third = heard(beat_of(3, 0, false), 290 * kMs);
  EXPECT_FALSE(sends(judged(own, {leader, third})));
  EXPECT_TRUE(sends(judged(beat_of(2, 8, true), {leader, third})));
  EXPECT_TRUE(sends(judged(own, {leader, heard(*third.beat, 100 * kMs)})));
  EXPECT_TRUE(sends(judged(own, {leader, heard(*third.beat, 500 * kMs)})));
  third.refused = true;
  EXPECT_TRUE(sends(judged(own, {leader, third})));
}

TEST(Standing, OfTwoThatSendJustOneGoesOn) {
  const std::vector<Beat> by_seniority{beat_of(9, 8, true), beat_of(1, 7, true), beat_of(2, 0, true),
                                       beat_of(3, 0, true)};
  for (std::size_t senior = 0; senior < by_seniority.size(); ++senior) {
    for (std::size_t junior = senior + 1; junior < by_seniority.size(); ++junior) {
      EXPECT_TRUE(sends(judged(by_seniority[senior], {heard(by_seniority[junior])})));
      EXPECT_FALSE(sends(judged(by_seniority[junior], {heard(by_seniority[senior])})));
    }
  }
}

TEST(Standing, OneThatLeavesOverlapsWithTheNext) {
  Beat leaving = beat_of(1, 7, true);
  leaving.set_leaving(true);
  EXPECT_TRUE(sends(judged(leaving, {heard(beat_of(2, 0, false))})));
  EXPECT_TRUE(sends(judged(beat_of(2, 0, false), {heard(leaving)})));
  EXPECT_TRUE(sends(judged(leaving, {heard(beat_of(2, 0, true))})));
  EXPECT_FALSE(sends(judged(leaving, {heard(beat_of(2, 8, true))})));
}

TEST(Standing, WithNoQuorumItSendsOnlyIfMostNodesAreKnownToHaveNoneEither) {
  const Beat own = beat_of(1, 7, true, 0);
  const PeerState silent = heard(beat_of(3, 0, false), 2000 * kMs);
  EXPECT_TRUE(sends(judged(own, {heard(beat_of(2, 0, false, 0)), silent})));
  EXPECT_TRUE(sends(judged(own, {{.refused = true}, silent})));
  EXPECT_TRUE(judged(own, {silent, silent}).cut_off);
  EXPECT_TRUE(judged(own, {heard(beat_of(2, 8, false)), silent}).cut_off);
  // That one has only just seen etcd come back.
  EXPECT_FALSE(judged(own, {heard(beat_of(2, 8, false, 300 * kMs)), silent}).cut_off);
}

TEST(Standing, OneThatIsTheFirstToMissEtcdWaitsForTheLeaderToMissItToo) {
  Circumstances self{.own = beat_of(2, 0, false, 0), .may_send = true, .quorum_until_ns = kNowNs - 300 * kMs};
  const std::vector<PeerState> peers{heard(beat_of(1, 7, true))};
  EXPECT_FALSE(judge_standing(self, peers, kNowNs).cut_off);
  self.quorum_until_ns = kNowNs - 1100 * kMs;
  EXPECT_TRUE(judge_standing(self, peers, kNowNs).cut_off);
}

TEST(Standing, WithNoQuorumItIsCutOffIfAStandbyHasCommitsThatItMissed) {
  const auto is_cut_off = [](std::uint64_t missed, bool was_away) {
    Beat standby = beat_of(3, 0, false);
    standby.set_commit(missed);
    const std::vector<PeerState> peers{heard(standby), {}};
    const Circumstances self{.own = beat_of(1, 7, true, 0), .may_send = true, .was_away = was_away};
    return judge_standing(self, peers, kNowNs).cut_off;
  };
  EXPECT_FALSE(is_cut_off(1, false));
  EXPECT_TRUE(is_cut_off(2, false));
  EXPECT_FALSE(is_cut_off(0, true));
  EXPECT_TRUE(is_cut_off(1, true));
}

TEST(Standing, OneThatWasAwayStaysSilentUntilItHasTheLeadersCommits) {
  Circumstances back{.own = beat_of(2, 0, false, kMs), .may_send = true, .was_away = true};
  Beat leader = beat_of(1, 7, true);
  leader.set_commit(9);
  const std::vector<PeerState> peers{heard(leader)};
  EXPECT_TRUE(judge_standing(back, {}, kNowNs).cut_off);
  EXPECT_TRUE(judge_standing(back, peers, kNowNs).cut_off);
  back.own.set_commit(9);
  EXPECT_FALSE(judge_standing(back, peers, kNowNs).cut_off);
}

TEST(Standing, OneThatCannotReachALeaderWhoseLeaseHoldsFallsSilent) {
  const Beat own = beat_of(2, 0, true);
  EXPECT_TRUE(sends(judged(own, {heard(beat_of(1, 7, true), 2000 * kMs)}, 1)));
  EXPECT_TRUE(judged(own, {heard(beat_of(1, 7, true), 4000 * kMs)}, 1).cut_off);
}

}  // namespace
}  // namespace camrail::cluster
