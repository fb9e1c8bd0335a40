set(CAMRAIL_INCLUDE_ROOT ${PROJECT_SOURCE_DIR})

# Each folder depends only on those before it.
foreach(folder formats/export formats/import formats/takes formats/tracking telemetry memory store documents sessions
               live sequencer api web doors/net doors/tcp doors/grpc doors/http doors/osc outputs inputs cluster daemon cli)
  add_subdirectory(${folder})
endforeach()
