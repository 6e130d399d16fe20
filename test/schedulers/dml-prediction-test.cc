// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-support.h"

#include "ns3/dml-epoch-predictor.h"
#include "ns3/dml-loss-file.h"
#include "ns3/dml-loss-fit.h"

#include <cmath>
#include <random>

namespace ns3::dml::test
{
namespace
{

std::vector<double>
FirstLosses(const LossCurve& curve, uint64_t epochs)
{
    std::vector<double> losses(epochs);
    for (uint64_t i = 0; i < epochs; ++i)
    {
        losses[i] = curve.GetLoss(i + 1);
    }
    return losses;
}

/// It has 10 batches an epoch.
JobState
JobWithLosses(const std::vector<double>& losses, const Convergence& rule, uint64_t limit = 100'000)
{
    JobState job;
    job.spec.options.Edit().convergence = rule;
    job.losses = losses;
    job.epochsDone = losses.size();
    job.batchesPerEpoch = 10;
    job.batchesDone = 10 * losses.size();
    job.batches = 10 * limit;
    return job;
}

double
PredictEpochsLeft(const std::vector<double>& losses,
                  const Convergence& rule,
                  uint64_t limit = 100'000)
{
    return EpochPredictor().GetBatchesLeft(JobWithLosses(losses, rule, limit)) / 10;
}

/// By the cluster's own rule; the curve's length if it is never met.
uint64_t
CountEpochsToConverge(const LossCurve& curve, const Convergence& rule)
{
    std::vector<double> losses;
    while (!rule.IsReached(losses) && losses.size() != curve.GetLength())
    {
        losses.push_back(curve.GetLoss(losses.size() + 1));
    }
    return losses.size();
}

using detail::FitLoss;
using detail::LossFit;

TEST(LossFit, RecoversExactCurves)
{
    for (const auto& [a, b, c] :
         {LossFit{0.2, 0.4, 0.1}, LossFit{0.01, 1, 0}, LossFit{3, 0, 2}, LossFit{0.05, 0.2, 4}})
    {
        for (const uint64_t epochs : {4, 30, 1000})
        {
            const LossFit fit =
                FitLoss(FirstLosses(LossCurve::Inverse(a, b, c), epochs)).value_or(LossFit{});
            EXPECT_THAT(fit.a, IsWithin(1e-4, a));
            EXPECT_NEAR(fit.b, b, 1e-4);
            EXPECT_NEAR(fit.c, c, 1e-4);
        }
    }
}

TEST(LossFit, SeesThroughNoise)
{
    // 1 / (0.2 k + 0.4) + 0.1 is 0.2 at k = 48. Each loss is up to 3% off.
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial)
    {
        std::vector<double> losses = FirstLosses(LossCurve::Inverse(0.2, 0.4, 0.1), 24);
        for (double& loss : losses)
        {
            loss *= 0.97 + 0.06 * static_cast<double>(random()) / std::mt19937::max();
        }
        EXPECT_THAT(24 + PredictEpochsLeft(losses, {0.2}), IsWithin(0.2, 48));
    }
}

TEST(LossFit, KeepsItsCoefficientsFromBeingNegative)
{
    // The free fits would have c = -0.05 and b = -0.5.
    std::vector<double> low = FirstLosses(LossCurve::Inverse(1, 1, 0), 10);
    std::vector<double> steep(10);
    for (size_t i = 0; i < 10; ++i)
    {
        low[i] -= 0.05;
        steep[i] = 1 / (static_cast<double>(i) + 0.5) + 1;
    }
    EXPECT_EQ(FitLoss(low).value_or(LossFit{1, 1, 1}).c, 0);
    EXPECT_NEAR(FitLoss(steep).value_or(LossFit{1, 1, 1}).b, 0, 1e-6);
}

TEST(EpochPredictor, AgreesWithTheRuleOnAnExactCurve)
{
    const LossCurve curve = LossCurve::Inverse(0.2, 0.4, 0.1);
    for (const Convergence& rule : {Convergence{0.21},
                                    Convergence{{}, 0.05, 10},
                                    Convergence{{}, 5, 20},
                                    Convergence{0.21, 0.001, 3},
                                    Convergence{0.05, 0.01, 1}})
    {
        EXPECT_EQ(6 + PredictEpochsLeft(FirstLosses(curve, 6), rule),
                  CountEpochsToConverge(curve, rule));
    }
}

TEST(EpochPredictor, StaysBetweenOneEpochAndTheLimit)
{
    const std::vector<double> losses = FirstLosses(LossCurve::Inverse(0.2, 0.4, 0.1), 6);
    EXPECT_EQ(PredictEpochsLeft(losses, {0.2}, 20), 14);
    EXPECT_EQ(PredictEpochsLeft(losses, {5}), 1);
}

TEST(EpochPredictor, AJobWithoutRuleOrEpochsHasItsSubmittedWorkLeft)
{
    EXPECT_EQ(PredictEpochsLeft({4, 3, 2, 1}, {}, 50), 46);
    JobState job = JobWithLosses({}, {0.2}, 50);
    job.batchesPerEpoch = 0;
    EXPECT_EQ(EpochPredictor().GetBatchesLeft(job), 500);
}

TEST(EpochPredictor, AFailedFitExpectsAsManyEpochsAgain)
{
    const Convergence rule{0.05};
    EXPECT_EQ(PredictEpochsLeft({}, rule), 1);
    EXPECT_EQ(PredictEpochsLeft({3, 2, 1.5}, rule), 3);
    EXPECT_EQ(PredictEpochsLeft(std::vector(7, 0.3), {{}, 0.01, 10}), 7);
    EXPECT_EQ(PredictEpochsLeft({1, 2, 3, 4, 5}, rule), 5);
    EXPECT_EQ(PredictEpochsLeft({4, 3, std::nan(""), 2, 1}, rule), 5);
    EXPECT_EQ(PredictEpochsLeft({HUGE_VAL, 3, 2, 1}, rule), 4);
    // It never falls below 0.1.
    EXPECT_EQ(PredictEpochsLeft(FirstLosses(LossCurve::Inverse(0.2, 0.4, 0.1), 9), rule), 9);
    EXPECT_EQ(PredictEpochsLeft({1, 2, 3, 4, 5}, rule, 7), 2);
}

TEST(EpochPredictor, CountsBatchesWithinAnEpochAndFitsAgainAfterIt)
{
    const LossCurve curve = LossCurve::Inverse(0.2, 0.4, 0.1);
    EpochPredictor predictor;
    JobState job = JobWithLosses(FirstLosses(curve, 3), {0.2});
    EXPECT_EQ(predictor.GetBatchesLeft(job), 30);
    job.batchesDone += 4;
    EXPECT_EQ(predictor.GetBatchesLeft(job), 26);
    // With a fourth point it finds the 48 epochs.
    EXPECT_EQ(predictor.GetBatchesLeft(JobWithLosses(FirstLosses(curve, 4), {0.2})), 440);
}

/// Prints the figures behind doc/evidence/accuracy.md.
TEST(EpochPredictor, ReportsItsErrorOnMeasuredCurves)
{
    DML_REQUIRE_DATA(folder, "loss-curves");
    for (const char* name : {"cifar_resnet20_v1",
                             "cifar_resnet110_v1",
                             "cifar_wideresnet16_10",
                             "cifar_resnext29_16x64d",
                             "lstm650_wikitext2"})
    {
        const LossCurve curve = ReadLossCurve(detail::Concat(folder, "/", name, ".csv"));
        const uint64_t length = curve.GetLength().value_or(0);
        const double last = curve.GetLoss(length);
        const Convergence flattened{{}, 0.05, 10};
        const Convergence nearTheEnd{last + 0.05 * (curve.GetLoss(1) - last)};
        for (const uint64_t percent : {10, 25, 50})
        {
            const std::vector<double> seen = FirstLosses(curve, length * percent / 100);
            const std::string what = detail::Concat(name, " after ", seen.size(), " epochs, ");
            const LossFit fit = FitLoss(seen).value_or(LossFit{});
            EXPECT_GT(fit.a, 0);
            ReportFigure(what + "final loss", fit.GetLoss(static_cast<double>(length)), last);
            for (const Convergence& rule : {flattened, nearTheEnd})
            {
                // A job that has stopped needs no prediction.
                if (const uint64_t real = CountEpochsToConverge(curve, rule); real > seen.size())
                {
                    ReportFigure(what + (rule.drop ? "epochs by drop" : "epochs by target"),
                                 static_cast<double>(seen.size()) +
                                     PredictEpochsLeft(seen, rule, length),
                                 static_cast<double>(real));
                }
            }
        }
    }
}

} // namespace
} // namespace ns3::dml::test
