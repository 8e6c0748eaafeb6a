/* The runtime's events have metadata without names or fields, so these are built in. The names are those that
 * PerfView shows. */

#include "formats/nettrace/sl-nettrace-metadata.h"
#include "formats/nettrace/sl-nettrace-topics.h"

typedef struct
{
  const char *name;
  NtCode code;
  const char *const *words;
} Member;

typedef struct
{
  guint64 id;
  const char *name;
  const Member *members; /* up to one without a name; or NULL */
  NtMeaning meaning;
} Known;

#define MEMBERS(...) ((const Member[]){ __VA_ARGS__, { 0 } })
#define CLR                                                                                                            \
  {                                                                                                                    \
    "ClrInstanceID", NT_UINT16                                                                                         \
  }
#define METHOD_IDS                                                                                                     \
  { "MethodID", NT_UINT64 }, { "ModuleID", NT_UINT64 }
#define METHOD_NAMES                                                                                                   \
  { "MethodNamespace", NT_UTF16_TEXT }, { "MethodName", NT_UTF16_TEXT }, { "MethodSignature", NT_UTF16_TEXT }
#define GENERATION(n)                                                                                                  \
  { "GenerationSize" #n, NT_UINT64 }, { "TotalPromotedSize" #n, NT_UINT64 }

static const char *const collection_reasons[] = { "AllocSmall",
                                                  "Induced",
                                                  "LowMemory",
                                                  "Empty",
                                                  "AllocLarge",
                                                  "OutOfSpaceSOH",
                                                  "OutOfSpaceLOH",
                                                  "InducedNotForced",
                                                  "Internal",
                                                  "InducedLowMemory",
                                                  "InducedCompacting",
                                                  "LowMemoryHost",
                                                  "PMFullGC",
                                                  "LowMemoryHostBlocking",
                                                  NULL };
static const char *const collection_types[] = { "NonConcurrentGC", "BackgroundGC", "ForegroundGC", NULL };
static const char *const suspension_reasons[] = { "SuspendOther",
                                                  "SuspendForGC",
                                                  "SuspendForAppDomainShutdown",
                                                  "SuspendForCodePitching",
                                                  "SuspendForShutdown",
                                                  "SuspendForDebugger",
                                                  "SuspendForGCPrep",
                                                  "SuspendForDebuggerSweep",
                                                  NULL };
static const char *const allocation_kinds[] = { "Small", "Large", "Pinned", NULL };
static const char *const contention_kinds[] = { "Managed", "Native", NULL };
static const char *const wait_sources[] = { "Unknown", "MonitorWait", NULL };
static const char *const sample_types[] = { "Error", "External", "Managed", NULL };

static const Member bare[] = { CLR, { 0 } };
static const Member method[] = { METHOD_IDS,
                                 { "MethodStartAddress", NT_UINT64 },
                                 { "MethodSize", NT_UINT32 },
                                 { "MethodToken", NT_UINT32 },
                                 { "MethodFlags", NT_UINT32 },
                                 METHOD_NAMES,
                                 CLR,
                                 { "ReJITID", NT_UINT64 },
                                 { 0 } };
static const Member handler[] = {
  { "EntryEIP", NT_UINT64 }, { "MethodID", NT_UINT64 }, { "MethodName", NT_UTF16_TEXT }, CLR, { 0 }
};
static const Member module[] = { { "ModuleID", NT_UINT64 },
                                 { "AssemblyID", NT_UINT64 },
                                 { "ModuleFlags", NT_UINT32 },
                                 { "Reserved1", NT_UINT32 },
                                 { "ModuleILPath", NT_UTF16_TEXT },
                                 { "ModuleNativePath", NT_UTF16_TEXT },
                                 CLR,
                                 { "ManagedPdbSignature", NT_GUID },
                                 { "ManagedPdbAge", NT_UINT32 },
                                 { "ManagedPdbBuildPath", NT_UTF16_TEXT },
                                 { "NativePdbSignature", NT_GUID },
                                 { "NativePdbAge", NT_UINT32 },
                                 { "NativePdbBuildPath", NT_UTF16_TEXT },
                                 { 0 } };
static const Member domain_module[] = { { "ModuleID", NT_UINT64 },
                                        { "AssemblyID", NT_UINT64 },
                                        { "AppDomainID", NT_UINT64 },
                                        { "ModuleFlags", NT_UINT32 },
                                        { "Reserved1", NT_UINT32 },
                                        { "ModuleILPath", NT_UTF16_TEXT },
                                        { "ModuleNativePath", NT_UTF16_TEXT },
                                        CLR,
                                        { 0 } };
static const Member assembly[] = { { "AssemblyID", NT_UINT64 },
                                   { "AppDomainID", NT_UINT64 },
                                   { "BindingID", NT_UINT64 },
                                   { "AssemblyFlags", NT_UINT32 },
                                   { "FullyQualifiedAssemblyName", NT_UTF16_TEXT },
                                   CLR,
                                   { 0 } };
static const Member domain[] = { { "AppDomainID", NT_UINT64 },
                                 { "AppDomainFlags", NT_UINT32 },
                                 { "AppDomainName", NT_UTF16_TEXT },
                                 { "AppDomainIndex", NT_UINT32 },
                                 CLR,
                                 { 0 } };
static const Member worker[] = {
  { "ActiveWorkerThreadCount", NT_UINT32 }, { "RetiredWorkerThreadCount", NT_UINT32 }, CLR, { 0 }
};
static const Member thread[] = { { "ManagedThreadID", NT_UINT64 },
                                 { "AppDomainID", NT_UINT64 },
                                 { "Flags", NT_UINT32 },
                                 { "ManagedThreadIndex", NT_UINT32 },
                                 { "OSThreadID", NT_UINT32 },
                                 CLR,
                                 { 0 } };
static const Member information[] = { CLR,
                                      { "Sku", NT_UINT16 },
                                      { "BclMajorVersion", NT_UINT16 },
                                      { "BclMinorVersion", NT_UINT16 },
                                      { "BclBuildNumber", NT_UINT16 },
                                      { "BclQfeNumber", NT_UINT16 },
                                      { "VMMajorVersion", NT_UINT16 },
                                      { "VMMinorVersion", NT_UINT16 },
                                      { "VMBuildNumber", NT_UINT16 },
                                      { "VMQfeNumber", NT_UINT16 },
                                      { "StartupFlags", NT_UINT32 },
                                      { "StartupMode", NT_UINT8 },
                                      { "CommandLine", NT_UTF16_TEXT },
                                      { "ComObjectGuid", NT_GUID },
                                      { "RuntimeDllPath", NT_UTF16_TEXT },
                                      { 0 } };
static const Member checkpoint[] = { CLR, { "Name", NT_UTF16_TEXT }, { "Timestamp", NT_INT64 }, { 0 } };

static const Known runtime[] = {
  { 1, "GC/Start",
    MEMBERS ({ "Count", NT_UINT32 }, { "Depth", NT_UINT32 }, { "Reason", NT_UINT32, collection_reasons },
             { "Type", NT_UINT32, collection_types }, CLR, { "ClientSequenceNumber", NT_UINT64 }),
    NT_MEANS_COLLECTION_START },
  { 2, "GC/Stop", MEMBERS ({ "Count", NT_UINT32 }, { "Depth", NT_UINT32 }, CLR), NT_MEANS_COLLECTION_END },
  { 3, "GC/RestartEEStop", bare, NT_MEANS_RESUMPTION },
  { 4, "GC/HeapStats",
    MEMBERS (GENERATION (0), GENERATION (1), GENERATION (2), GENERATION (3), { "FinalizationPromotedSize", NT_UINT64 },
             { "FinalizationPromotedCount", NT_UINT64 }, { "PinnedObjectCount", NT_UINT32 },
             { "SinkBlockCount", NT_UINT32 }, { "GCHandleCount", NT_UINT32 }, CLR, GENERATION (4)),
    NT_MEANS_HEAP },
  { 5, "GC/CreateSegment", MEMBERS ({ "Address", NT_UINT64 }, { "Size", NT_UINT64 }, { "Type", NT_UINT32 }, CLR) },
  { 6, "GC/FreeSegment", MEMBERS ({ "Address", NT_UINT64 }, CLR) },
  { 7, "GC/RestartEEStart", bare },
  { 8, "GC/SuspendEEStop", bare },
  { 9, "GC/SuspendEEStart", MEMBERS ({ "Reason", NT_UINT32, suspension_reasons }, { "Count", NT_UINT32 }, CLR),
    NT_MEANS_SUSPENSION },
  { 10, "GC/AllocationTick",
    MEMBERS ({ "AllocationAmount", NT_UINT32 }, { "AllocationKind", NT_UINT32, allocation_kinds }, CLR,
             { "AllocationAmount64", NT_UINT64 }, { "TypeID", NT_POINTER }, { "TypeName", NT_UTF16_TEXT },
             { "HeapIndex", NT_UINT32 }, { "Address", NT_POINTER }, { "ObjectSize", NT_UINT64 }) },
  { 11, "GC/CreateConcurrentThread", bare },
  { 12, "GC/TerminateConcurrentThread", bare },
  { 13, "GC/FinalizersStop", MEMBERS ({ "Count", NT_UINT32 }, CLR) },
  { 14, "GC/FinalizersStart", bare },
  { 15, "Type/BulkType" },
  { 29, "GC/FinalizeObject", MEMBERS ({ "TypeID", NT_POINTER }, { "ObjectID", NT_POINTER }, CLR) },
  { 30, "GC/SetGCHandle" },
  { 31, "GC/DestroyGCHandle" },
  { 33, "GC/PinObjectAtGCTime",
    MEMBERS ({ "HandleID", NT_POINTER }, { "ObjectID", NT_POINTER }, { "ObjectSize", NT_UINT64 },
             { "TypeName", NT_UTF16_TEXT }, CLR) },
  { 35, "GC/Triggered", MEMBERS ({ "Reason", NT_UINT32, collection_reasons }, CLR) },
  { 39, "GC/Dynamic", MEMBERS ({ "Name", NT_UTF16_TEXT }, { "DataSize", NT_UINT32 }) },
  { 50, "ThreadPoolWorkerThread/Start", worker },
  { 51, "ThreadPoolWorkerThread/Stop", worker },
  { 54, "ThreadPoolWorkerThreadAdjustment/Sample", MEMBERS ({ "Throughput", NT_DOUBLE }, CLR) },
  { 55, "ThreadPoolWorkerThreadAdjustment/Adjustment",
    MEMBERS ({ "AverageThroughput", NT_DOUBLE }, { "NewWorkerThreadCount", NT_UINT32 }, { "Reason", NT_UINT32 }, CLR) },
  { 56, "ThreadPoolWorkerThreadAdjustment/Stats" },
  { 57, "ThreadPoolWorkerThread/Wait", worker },
  { 58, "YieldProcessorMeasurement" },
  { 70, "Thread/Creating" },
  { 71, "Thread/Running" },
  { 72, "Method/MethodDetails" },
  { 73, "TypeLoad/Start" },
  { 74, "TypeLoad/Stop" },
  { 80, "Exception/Start",
    MEMBERS ({ "ExceptionType", NT_UTF16_TEXT }, { "ExceptionMessage", NT_UTF16_TEXT }, { "ExceptionEIP", NT_POINTER },
             { "ExceptionHRESULT", NT_UINT32 }, { "ExceptionFlags", NT_UINT16 }, CLR) },
  { 81, "Contention/Start",
    MEMBERS ({ "ContentionFlags", NT_UINT8, contention_kinds }, CLR, { "LockID", NT_POINTER },
             { "AssociatedObjectID", NT_POINTER }, { "LockOwnerThreadID", NT_UINT64 }),
    NT_MEANS_CONTENTION_START },
  { 85, "AppDomainResourceManagement/ThreadCreated", thread },
  { 88, "ILStub/StubGenerated" },
  { 90, "Contention/LockCreated", MEMBERS ({ "LockID", NT_POINTER }, { "AssociatedObjectID", NT_POINTER }, CLR) },
  { 91, "Contention/Stop",
    MEMBERS ({ "ContentionFlags", NT_UINT8, contention_kinds }, CLR, { "DurationNs", NT_DOUBLE }),
    NT_MEANS_CONTENTION_END },
  { 141, "Method/Load" },
  { 143, "Method/LoadVerbose", method, NT_MEANS_JIT_END },
  { 144, "Method/UnloadVerbose", method, NT_MEANS_METHOD },
  { 145, "Method/JittingStarted",
    MEMBERS (METHOD_IDS, { "MethodToken", NT_UINT32 }, { "MethodILSize", NT_UINT32 }, METHOD_NAMES, CLR),
    NT_MEANS_JIT_START },
  { 146, "Method/MemoryAllocatedForJitCode" },
  { 151, "Loader/DomainModuleLoad", domain_module },
  { 152, "Loader/ModuleLoad", module },
  { 153, "Loader/ModuleUnload", module },
  { 154, "Loader/AssemblyLoad", assembly },
  { 155, "Loader/AssemblyUnload", assembly },
  { 156, "Loader/AppDomainLoad", domain },
  { 157, "Loader/AppDomainUnload", domain },
  { 159, "Method/R2RGetEntryPoint" },
  { 160, "Method/R2RGetEntryPointStart" },
  { 185, "Method/InliningSucceeded" },
  { 187, "Runtime/Start", information },
  { 188, "Method/TailCallSucceeded" },
  { 190, "Method/ILToNativeMap" },
  { 191, "Method/TailCallFailed" },
  { 192, "Method/InliningFailed" },
  { 200, "GC/IncreaseMemoryPressure", MEMBERS ({ "BytesAllocated", NT_UINT64 }, CLR) },
  { 201, "GC/DecreaseMemoryPressure", MEMBERS ({ "BytesFreed", NT_UINT64 }, CLR) },
  { 202, "GC/Mark", MEMBERS ({ "HeapNum", NT_UINT32 }, CLR, { "Type", NT_UINT32 }, { "Promoted", NT_UINT64 }) },
  { 203, "GC/Join" },
  { 204, "GC/PerHeapHistory" },
  { 205, "GC/GlobalHeapHistory" },
  { 209, "GC/FitBucketInfo" },
  { 250, "ExceptionCatch/Start", handler },
  { 251, "ExceptionCatch/Stop" },
  { 252, "ExceptionFinally/Start", handler },
  { 253, "ExceptionFinally/Stop" },
  { 254, "ExceptionFilter/Start", handler },
  { 255, "ExceptionFilter/Stop" },
  { 256, "Exception/Stop" },
  { 280, "TieredCompilation/Settings" },
  { 281, "TieredCompilation/Pause" },
  { 282, "TieredCompilation/Resume" },
  { 283, "TieredCompilation/BackgroundJitStart" },
  { 284, "TieredCompilation/BackgroundJitStop" },
  { 290, "AssemblyLoader/Start" },
  { 291, "AssemblyLoader/Stop" },
  { 292, "AssemblyLoader/ResolutionAttempted" },
  { 296, "AssemblyLoader/KnownPathProbed" },
  { 300, "ExecutionCheckpoint", checkpoint },
  { 301, "WaitHandleWait/Start",
    MEMBERS ({ "WaitSource", NT_UINT8, wait_sources }, { "AssociatedObjectID", NT_POINTER }, CLR),
    NT_MEANS_HANDLE_WAIT_START },
  { 302, "WaitHandleWait/Stop", MEMBERS (CLR), NT_MEANS_HANDLE_WAIT_END },
  { 303, "AllocationSampling/AllocationSampled" },
  { 0 },
};

static const Known rundown[] = {
  { 10, "GC/SettingsRundown" },
  { 143, "Method/DCStartVerbose", method, NT_MEANS_METHOD },
  { 144, "Method/DCStopVerbose", method, NT_MEANS_METHOD },
  { 145, "Method/DCStartComplete", bare },
  { 146, "Method/DCStopComplete", bare },
  { 147, "Method/DCStartInit", bare },
  { 148, "Method/DCStopInit", bare },
  { 150, "Method/ILToNativeMapDCStop" },
  { 152, "Loader/DomainModuleDCStop", domain_module },
  { 154, "Loader/ModuleDCStop", module },
  { 156, "Loader/AssemblyDCStop", assembly },
  { 158, "Loader/AppDomainDCStop", domain },
  { 159, "Loader/ThreadDCStop", thread },
  { 187, "Runtime/Start", information },
  { 280, "TieredCompilationRundown/SettingsDCStart" },
  { 300, "ExecutionCheckpointRundown", checkpoint },
  { 0 },
};

static const Known profiler[] = { { 0, "Sample", MEMBERS ({ "Type", NT_UINT32, sample_types }) }, { 0 } };

/* What the file itself says wins. */
static void
complete_from (NtDraft *self, const Known *known)
{
  while (known->name != NULL && known->id != self->id)
    known++;
  if (known->name == NULL)
    return;

  self->type.meaning = known->meaning;
  if (self->name[0] == '\0')
    {
      g_free (self->name);
      self->name = g_strdup (known->name);
    }
  self->type.is_built_in = self->fields.len == 0;
  for (const Member *member = known->members; self->type.is_built_in && member != NULL && member->name != NULL;
       member++)
    {
      nt_draft_add_field (self, g_strdup (member->name), member->code);
      sl_vec_last (&self->fields)->words = member->words;
    }
}

static void
complete_universal (NtDraft *self, gboolean is_system)
{
  SL_VEC_FOREACH (field, &self->fields)
    if (field->code == NT_UTF8_UNIT)
      field->code = NT_COUNTED_TEXT;

  if (!is_system && (g_str_equal (self->name, "cpu") || g_str_equal (self->name, "cswitch")))
    {
      self->type.callsite.role = g_str_equal (self->name, "cpu") ? SL_EVENT_SAMPLE : SL_EVENT_SWITCH;
      self->type.meaning = NT_MEANS_WEIGHT;
    }
  else if (is_system && g_str_equal (self->name, "ProcessSymbol"))
    self->type.meaning = NT_MEANS_SYMBOL;
  else if (is_system && (g_str_equal (self->name, "ExistingProcess") || g_str_equal (self->name, "ProcessCreate")))
    self->type.meaning = NT_MEANS_PROCESS;
}

void
nt_draft_complete (NtDraft *self)
{
  const char *provider = self->provider;

  if (g_str_equal (provider, "Microsoft-Windows-DotNETRuntime"))
    complete_from (self, runtime);
  else if (g_str_equal (provider, "Microsoft-Windows-DotNETRuntimeRundown"))
    complete_from (self, rundown);
  else if (g_str_equal (provider, "Microsoft-DotNETCore-SampleProfiler"))
    {
      complete_from (self, profiler);
      self->type.callsite.role = self->id == 0 ? SL_EVENT_SAMPLE : SL_EVENT_PLAIN;
    }
  else if (g_str_equal (provider, "Universal.System") || g_str_equal (provider, "Universal.Events"))
    complete_universal (self, g_str_equal (provider, "Universal.System"));
  self->type.callsite.topic = nt_find_topic (provider, self->name);
}
