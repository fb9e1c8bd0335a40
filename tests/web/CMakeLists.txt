if(NOT CAMRAIL_WEB)
  return()
endif()

foreach(name unit together playback editing authoring review outputs stage tokens screens cluster)
  add_test(NAME web.${name} COMMAND ${CAMRAIL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.mjs)
  set_tests_properties(web.${name} PROPERTIES LABELS web TIMEOUT 900 ENVIRONMENT CAMRAIL=$<TARGET_FILE:camrail>)
endforeach()
# Without a GPU, Chromium draws on every core that it can get. They are the longest tests, so they start first.
set_tests_properties(web.playback web.editing web.authoring web.review web.outputs web.stage web.tokens web.screens
                     web.cluster PROPERTIES PROCESSORS 2 COST 60)
