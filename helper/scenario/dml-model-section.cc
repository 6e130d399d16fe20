// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-model-file.h"
#include "ns3/dml-workload-file.h"

namespace ns3::dml::detail
{
namespace
{

ModelFile
ReadModelFromFile(Section& section)
{
    const std::string path = section.RequirePath("file");
    const ModelFileOptions options{section.Find("format", TEXT).value_or(""),
                                   section.Find("time_unit", TEXT).value_or("")};
    const std::string id = Concat("model\n", options.format, '\n', options.timeUnit, '\n', path);
    ModelFile file = section.Blame(
        [&] { return section.ReadOnce(id, [&] { return ReadModelFile(path, options); }); });
    section.Note(file.description);
    section.Record("format", file.taken.format);
    section.Record("time_unit", file.taken.timeUnit);
    return file;
}

ModelProfile
ReadInlineLayers(Section& model)
{
    std::vector<Layer> layers;
    for (Section& section : model.GetSections("layers"))
    {
        section.AllowOnly({"name", "gradient", "forward", "backward"});
        layers.push_back({section.Find("name", TEXT).value_or(Concat("layer", layers.size() + 1)),
                          section.Require("gradient", SIZE),
                          section.Require("forward", TIME),
                          section.Require("backward", TIME)});
    }
    return model.Blame(
        [&] { return ModelProfile::FromLayers(ModelProfile().name, std::move(layers)); },
        "layers");
}

/// The key that gives the layers, or empty for a model that is known by its totals alone.
std::string
FindLayerSource(const Section& section)
{
    section.AllowOnly({"name",
                       "base",
                       "file",
                       "format",
                       "time_unit",
                       "layers",
                       "transformer",
                       "gradient",
                       "compute"});
    std::string source;
    for (const char* key : {"base", "file", "layers", "transformer"})
    {
        if (section.Has(key) || section.IsLeftBlank(key))
        {
            if (!source.empty())
            {
                section.Fail(key, "give only one of base, file, layers and transformer");
            }
            source = key;
        }
    }
    for (const char* key : {"format", "time_unit"})
    {
        if (source != "file" && section.Has(key))
        {
            section.Fail(key, "applies to a model from a file only");
        }
    }
    return source;
}

ModelFile
ReadModelMap(Section section)
{
    const std::string source = FindLayerSource(section);
    ModelFile model;
    if (source == "base")
    {
        model.profile =
            section.Blame([&] { return GetModel(section.Require("base", TEXT)); }, "base");
    }
    else if (source == "file")
    {
        model = ReadModelFromFile(section);
    }
    else if (source == "layers")
    {
        model.profile = ReadInlineLayers(section);
    }
    else if (source == "transformer")
    {
        model.profile = ReadTransformer(section.GetSection("transformer"));
    }
    if (model.profile.transformer && section.Has("gradient"))
    {
        section.Fail("gradient",
                     "a transformer's follows from its shape and from parallel.gradient_bytes");
    }
    if (source.empty() || section.Has("gradient"))
    {
        model.profile.gradientBytes = section.Require("gradient", SIZE);
        model.sizesArePieces = false;
    }
    if (source.empty() || section.Has("compute"))
    {
        model.profile.compute = section.Require("compute", TIME);
    }
    if (model.profile.transformer && section.Has("compute") && model.profile.compute.IsZero())
    {
        section.Fail("compute", "a transformer's must be above zero");
    }
    model.profile.name = section.Find("name", TEXT).value_or(model.profile.name);
    if (model.profile.name.empty() || !IsPrintable(model.profile.name))
    {
        section.Fail("name", "must be printable text");
    }
    return model;
}

/// A job's gradient is the whole that an all-gather puts together.
uint64_t
JoinWorkersPieces(const Section& job, const std::string& key, uint64_t piece)
{
    Document scrap;
    Section keys = job.RecordingInto(scrap);
    const uint64_t workers = keys.Find("workers", COUNT).value_or(keys.GetCounts("hosts").size());
    // Only a trace has a file, and its jobs differ in size.
    if (workers == 0 || job.Has("file"))
    {
        job.Fail(key,
                 "the file's ALLGATHER sizes are for each worker, so it needs a job with a set "
                 "number of workers, or the total as gradient");
    }
    if (piece > INT64_MAX / workers)
    {
        job.Fail(key, "the workers' pieces add up to more bytes than can be counted");
    }
    return piece * workers;
}

} // namespace

ModelProfile
ReadWorkload(Section section)
{
    section.AllowOnly({"file", "format", "time_unit", "groups", "replicate", "first_dimension"});
    const std::string path = section.RequireCompletedPath("file", FindWorkloadFile);
    WorkloadFileOptions options;
    options.format = section.Find("format", TEXT).value_or("");
    options.timeUnit = section.Find("time_unit", TEXT).value_or(options.timeUnit);
    options.groups = section.Has("groups") ? section.RequirePath("groups") : "";
    options.replicates = section.Find("replicate", FLAG).value_or(false);
    options.firstDimension = section.Find("first_dimension", COUNT).value_or(0);
    const std::string id = Join({"workload",
                                 path,
                                 options.format,
                                 options.timeUnit,
                                 options.groups,
                                 Concat(options.replicates, options.firstDimension)},
                                "\n");
    const WorkloadFile file = section.Blame(
        [&] { return section.ReadOnce(id, [&] { return ReadWorkloadFile(path, options); }); });
    for (const std::string& other : file.paths)
    {
        section.NoteCompanion(path, other);
    }
    section.Note(file.description);
    section.Record("format", file.format);
    return file.model;
}

NamedModel
ReadModel(Section& job, const std::string& key)
{
    if (job.GetKind(key) != Document::Kind::Map)
    {
        return {job.Blame([&] { return GetModel(job.Require(key, TEXT)); }, key), ""};
    }
    ModelFile model = ReadModelMap(job.GetSection(key));
    if (model.sizesArePieces)
    {
        model.profile.gradientBytes = JoinWorkersPieces(job, key, model.profile.gradientBytes);
    }
    return {model.profile, model.sync};
}

ModelProfile
ReadTraceModel(Section& holder, const std::string& key, const Section& job)
{
    NamedModel model = ReadModel(holder, key);
    if (!model.sync.empty() && !job.Has("sync"))
    {
        job.Fail("sync",
                 "the model's file names " + model.sync +
                     ", and the default is ring; say which to use");
    }
    return std::move(model.profile);
}

} // namespace ns3::dml::detail
